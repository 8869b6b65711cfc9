#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2154
# bats file_tags=plain

load helpers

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

@test "serve listens on loopback, follows the devices, and answers bad requests" {
	serve drmtelem serve
	contains ' 0100007F:240A 00000000:0000 0A ' /proc/net/tcp
	sim_add a regions/vram/used_bytes=4096
	answers 200
	[[ $reply == *'version=0.0.4'*"used_bytes{bus_id=\"$(sim_bus a)\",region=\"vram\"} 4096"* ]]
	sim_set a enabled=0
	answers 200
	[[ $reply != *drm_* ]]

	ask 'GET /other'
	[[ $reply == *' 404 '*/metrics* ]]
	ask 'POST /metrics'
	[[ $reply == *' 405 '* ]]
	ask 'GET /metrics' "$(printf 'X: %040000d' 0)"
	[[ $reply == *' 431 '* ]]

	run -1 drmtelem serve
	[[ $output == *'cannot listen on 127.0.0.1:9226: Address already in use'*--listen* ]]
	kill -TERM "${spawned[0]}"
	wait "${spawned[0]}"
}

@test "unplugging one chosen device leaves the other's metrics" {
	sim_add a
	sim_add b
	serve drmtelem serve --listen 127.0.0.1:0 -d "$(sim_bus a)" -d "$(sim_bus b)"
	sim_set a enabled=0
	answers 200
	[[ $reply == *"drm_suspended{bus_id=\"$(sim_bus b)\""* ]]
	run -1 drmtelem serve --listen 127.0.0.1:0 -d absent
	[[ $output == *"no device matches 'absent'"* ]]
}

@test "a scrape that the kernel refuses gets the reason, and serve recovers" {
	sim_add a
	serve setpriv --bounding-set -all drmtelem serve --listen 127.0.0.1:0
	echo perfmon >"$ACCESS"
	answers 503
	answers 503
	[[ $reply == *telemetry_access* ]]
	run ! has_lines 3 log
	echo host >"$ACCESS"
	answers 200
}

# holds_at_most N: N connections are served, one more is refused, and a freed place is used.
holds_at_most() {
	local i

	for ((i = 1; i < $1; i++)); do connect; done
	answers 200
	connect
	answers 503
	[[ $reply == *"too many connections: the limit is $1;"* ]]
	exec {fd}>&-
	wait_until answers 200
}

@test "the 65th connection is refused with the reason" {
	serve drmtelem serve --listen 127.0.0.1:0 --idle-timeout 1h
	holds_at_most 64
}

@test "clients that have closed keep no connection, whatever they had sent" {
	local sent

	serve drmtelem serve --listen 127.0.0.1:0 --idle-timeout 1h --max-connections 1
	# While serve is stopped, each client's bytes and its close arrive together.
	kill -STOP "${spawned[0]}"
	for sent in '' 'GET /met' 'GET / HTTP/1.1\r\nHost: a\r\n\r\n' \
		'GET / HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\n' 'GET / HTTP/1.1\r\n'; do
		connect
		printf %b "$sent" >&"$fd"
		exec {fd}>&-
	done
	connect
	printf 'GET /metrics HTTP/1.0\r\n\r\n' >&"$fd"
	kill -CONT "${spawned[0]}"
	read -rt 60 -u "$fd" reply
	[[ $reply == 'HTTP/1.'?' 200 '* ]]
}

@test "under a low ulimit, serve says how many connections it takes and keeps to that" {
	sim_add a
	serve prlimit --nofile=20 drmtelem serve --listen 127.0.0.1:0 --idle-timeout 1h
	[[ $(<log) =~ room\ for\ only\ ([0-9]+)\ connections ]]
	holds_at_most "${BASH_REMATCH[1]}"
}

@test "a silent connection is closed" {
	serve drmtelem serve --listen 127.0.0.1:0 --idle-timeout 1s --max-connections 1
	connect
	printf 'GET /met' >&"$fd"
	run -1 read -rt 20 -u "$fd"
	wait_until answers 200
}

# A scrape that a busy host delays skews the rate for a while, so this is waited for.
rate_is() {
	local range='drm_busy_seconds_total[4s]'

	output=$(curl -sf --noproxy '*' http://127.0.0.1:9090/api/v1/query --data-urlencode \
		"query=abs(rate($range) - $1) < 0.01 and count_over_time($range) >= 8")
	[[ $output == *"\"bus_id\":\"$2\""* ]]
}

@test "Prometheus's rate of drm_busy_seconds_total is the simulator's duty" {
	sim_add a job_us=2500 period_us=10000
	serve drmtelem serve
	cat >prometheus.yml <<-EOF
		global: {scrape_interval: 250ms}
		scrape_configs: [{job_name: drm, static_configs: [{targets: ['127.0.0.1:$port']}]}]
	EOF
	spawn prometheus --config.file prometheus.yml --storage.tsdb.path data \
		--web.listen-address 127.0.0.1:9090 2>prometheus.log
	wait_until contains 'ready to receive' prometheus.log
	wait_until rate_is 0.25 "$(sim_bus a)"
}
