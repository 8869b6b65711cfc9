#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2016,SC2154
# bats file_tags=plain

load helpers
load serve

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

@test "a scrape or a probe that the kernel refuses gets the reason, and serve recovers" {
	sim_add a
	serve setpriv --bounding-set -all drmtelem serve --listen 127.0.0.1:0
	echo perfmon >"$ACCESS"
	answers 503
	answers 503
	[[ $reply == *telemetry_access* ]]
	ask 'GET /-/healthy'
	[[ $reply == *' 503 '*telemetry_access* ]]
	run ! has_lines 3 log
	echo host >"$ACCESS"
	answers 200
	ask 'GET /-/healthy'
	[[ $reply == *' 200 '*healthy* ]]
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

# rate_is RATE BUS-ID [SERIES [TOLERANCE]]
# A scrape that a busy host delays skews the rate for a while, so this is waited for.
rate_is() {
	local range="${3:-drm_busy_seconds_total}[4s]"

	output=$(curl -sf --noproxy '*' http://127.0.0.1:9090/api/v1/query --data-urlencode \
		"query=abs(rate($range) - $1) < ${4:-0.01} and count_over_time($range) >= 8")
	[[ $output == *"\"bus_id\":\"$2\""* ]]
}

# dashboard FILTER [JQ ARG...]: run FILTER on the list of the dashboard's queries.
dashboard() {
	jq -r -L "$BATS_TEST_DIRNAME" --argjson chosen "$chosen" "${@:2}" \
		"include \"dashboard\"; [queries] | $1" \
		"$BATS_TEST_DIRNAME/../../tools/drmtelem/dist/dashboard.json"
}

# Make all the requests with one curl. $output says which answers are wrong.
dashboard_is_plausible() {
	curl -s --noproxy '*' --config requests >answers &&
		output=$(dashboard 'to_entries[] | $answers[.key] as $answer | .value |
			"\(.title): \(complaint($chosen; $answer)): \($answer)"' \
			--slurpfile answers answers) && [[ ! $output ]]
}

@test "Prometheus's rate is the simulator's duty, and each query of the dashboard has an answer" {
	local chosen power active

	sim_add a job_us=2500 period_us=10000 engines/render/job_us=2500 resets=3 \
		hwmon=power temperature_mc=55000 power_uw=12000000
	sim_add b autosuspend_ms=10 hwmon=power regions/vram/total_bytes=1073741824
	spawn drm-client open "/dev/dri/$(sim_card a)" dumb 8192 \
		open "/dev/dri/$(sim_card b)" pause >client
	wait_until contains ready client
	power=$(sim_sysfs b)/power
	wait_until reads suspended "$power/runtime_status"
	read -r active <"$power/runtime_active_time"
	serve drmtelem serve --cgroups --cgroup-interval 500ms
	cat >prometheus.yml <<-EOF
		global: {scrape_interval: 250ms}
		scrape_configs: [{job_name: drm, static_configs: [{targets: ['127.0.0.1:$port']}]}]
	EOF
	spawn prometheus --config.file prometheus.yml --storage.tsdb.path data \
		--web.listen-address 127.0.0.1:9090 2>prometheus.log
	wait_until contains 'ready to receive' prometheus.log
	wait_until rate_is 0.25 "$(sim_bus a)"

	printf -v chosen '{"instance": ["127.0.0.1:%s"], "gpu": ["%s", "%s"]}' \
		"$port" "$(sim_bus a)" "$(sim_bus b)"
	dashboard '.[] | "url = http://127.0.0.1:9090/api/v1/\(request($chosen))"' >requests
	has_lines 20 requests
	wait_until dashboard_is_plausible
	wait_until rate_is 0.25 "$(sim_bus a)" 'drm_cgroup_busy_seconds_total{engine="render"}' 0.04
	# Neither the scrapes nor the scans of its client have woken the idle device.
	reads "$active" "$power/runtime_active_time"
}
