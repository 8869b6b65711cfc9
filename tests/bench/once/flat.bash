# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154
# Each program's private memory after 10,000 samples, and after 100,000 more

needs_simulator

scrape() {
	local i

	for ((i = 0; i < $1; i++)); do
		exec {http}<>/dev/tcp/127.0.0.1/9735
		printf 'GET /metrics HTTP/1.0\r\n\r\n' >&$http
		while read -rN 65536 -u $http; do :; done
		exec {http}>&-
	done
}

when=early
plug 1 63
drmtelem serve --listen 127.0.0.1:9735 2>/dev/null &
serve=$!
sleep 1
for n in 10000 100000; do
	scrape $((n / 64 + 1))
	echo "serve.${when}_kib $(status_field $serve RssAnon)"
	when=late
done
kill $serve

drmtelem watch --json >/dev/null &
watch=$!
TERM=xterm script -qc 'stty rows 50 cols 120; echo $$ >top.pid; exec drmtelem top' /dev/null \
	< <(exec tail --pid=$watch -f /dev/null) >/dev/null &
script=$!
when=early
for n in 10000 100000; do
	drmtelem watch --fields seq -n $((n / 64 + 1)) >/dev/null
	top=$(<top.pid)
	echo "watch.${when}_kib $(status_field $watch RssAnon)"
	echo "top.${when}_kib $(status_field "$top" RssAnon)"
	when=late
done
kill "$top" $watch
wait $serve $watch $script || true
unplug 1 63
