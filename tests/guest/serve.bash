# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Starting drmtelem serve in the guest, and making requests of it.

# serve COMMAND...: start it, and set $port.
serve() {
	spawn "$@" 2>log
	wait_until contains /metrics log
	[[ $(<log) =~ http://127.0.0.1:([0-9]+)/metrics ]]
	port=${BASH_REMATCH[1]}
}

# connect: open a connection to it as $fd.
connect() {
	exec {fd}<>"/dev/tcp/127.0.0.1/$port"
}

# ask REQUEST-LINE [HEADER]: the whole response goes to $reply.
ask() {
	local fd

	connect
	(printf '%s HTTP/1.0\r\n%s\r\n' "$1" "${2:+$2$'\r\n'}" >&"$fd") 2>/dev/null || true
	reply=
	read -rd '' -t 60 -u "$fd" reply 2>/dev/null || true
	exec {fd}>&-
}

answers() {
	ask 'GET /metrics'
	[[ $reply == 'HTTP/1.'?" $1 "* ]]
}
