#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# drmtelem serve --cgroups, on a made-up /proc.
# shellcheck disable=SC2016

load cli
load procs

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	mkdir -p proc/{self,1}
	truncate -s 128 node
	chmod +t node
}

teardown() {
	[[ ! ${server:-} ]] || { kill "$server" && wait "$server"; }
}

# serve OPTION...: start it, and set $port.
serve() {
	local user=()

	((EUID == 0)) || user=(--map-root-user)
	unshare "${user[@]}" --mount sh -c '
		[ ! -d sys ] || mount --bind sys /sys
		# ASan prints warnings without these two.
		ln -s "$(command -v nodeless-serve)" proc/self/exe && touch proc/self/maps &&
			mount --bind /proc/$$/maps proc/self/maps && mount --rbind proc /proc &&
			exec nodeless-serve --listen 127.0.0.1:0 "$@"' - "$@" 2>log 3>&- &
	server=$!
	wait_until grep -q /metrics log
	[[ $(<log) =~ 127.0.0.1:([0-9]+)/metrics ]]
	port=${BASH_REMATCH[1]}
}

serve_cgroups() {
	serve --cgroups --cgroup-interval 5ms "$@"
	scanned
}

# get PATH [METHOD]: set $head and $body.
get() {
	local fd reply

	exec {fd}<>"/dev/tcp/127.0.0.1/$port"
	printf '%s %s HTTP/1.0\r\n\r\n' "${2:-GET}" "$1" >&"$fd"
	read -rd '' -t 60 -u "$fd" reply || true
	exec {fd}>&-
	head=${reply%%$'\r\n\r'*}
	body=${reply#*$'\r\n\r'}$'\n'
}

# has_scans N: scrape, set $scans, and succeed if that is at least N.
has_scans() {
	get /metrics
	[[ $body =~ drm_cgroup_scans_total\ ([0-9]+) ]] && scans=${BASH_REMATCH[1]} &&
		((scans >= $1))
}

# Scrape after a scan that began after this call.
scanned() {
	has_scans 0
	wait_until has_scans $((scans + 2))
}

# uses PID SECONDS KIB: set the process's busy time and memory in one step.
uses() {
	printf '%s\n' 'drm-driver: made-up' "drm-client-id: $1" \
		"drm-engine-${engine:-gfx}: ${2}000000000 ns" "drm-resident-vram: $3 KiB" >new
	mv new "proc/$1/fdinfo/3"
}

moves() {
	echo "0::$2" >new
	mv new "proc/$1/cgroup"
}

# starts PID CGROUP SECONDS KIB: the process appears in one step.
starts() {
	mkdir -p staging
	(cd staging && stage "$1" job 1 "$OLDPWD/node" && moves "$1" "$2" && uses "$1" "${@:3}")
	mv "staging/proc/$1" proc/
	cp staging/proc/self/environ proc/self/
}

exits() {
	mv "proc/$1" "gone-$1"
}

# shows LINE...: the last scrape has each drm_cgroup_LINE.
shows() {
	local line

	for line; do
		[[ $body == *$'\n'"drm_cgroup_$line"$'\n'* ]] || { echo "no $line in $body"; return 1; }
	done
}

# busy CGROUP SECONDS [ENGINE], memory CGROUP KIB [REGION]
busy() {
	shows "busy_seconds_total{bus_id=\"gpu\",cgroup=\"$1\",engine=\"${3:-gfx}\"} $2.000000000"
}

memory() {
	shows "memory_used_bytes{bus_id=\"gpu\",cgroup=\"$1\",region=\"${3:-vram}\"} $(($2 * 1024))"
}

@test "without --cgroups, serve neither exports cgroups nor warns of hidden processes" {
	starts 10 /a 1 1
	rmdir proc/1
	serve
	get /metrics
	[[ $head == *' 200 '* && $body != *cgroup* && $(<log) != *hidden* ]]
}

@test "a cgroup's counter gains only the work done while it was watched, and never falls" {
	starts 10 /a 700 1
	starts 11 /a 800 2
	serve_cgroups
	busy /a 0
	memory /a 3

	# A driver may add a long job's whole time at once.
	uses 10 703 4
	uses 11 801 2
	scanned
	busy /a 4
	memory /a 6

	exits 11
	moves 10 /b
	scanned
	busy /a 4
	busy /b 0
	memory /b 4
	[[ $body != *'cgroup="/a",region'* ]]

	uses 10 705 4
	starts 12 /a 900 1
	scanned
	busy /a 4
	busy /b 2

	# The driver's counter starts again.
	uses 10 1 4
	scanned
	uses 10 2 4
	scanned
	busy /b 3
	promtool check metrics <<<"$body"
}

@test "what does not fit in the limit is summed, and engines count towards it" {
	starts 10 /a 100 1
	serve_cgroups --cgroup-series 2
	shows 'series 2' 'series_limit 2' 'overflows_total 0'

	starts 11 /b 100 2
	engine=video starts 12 /a 100 4
	starts 13 /c 100 8
	scanned
	uses 10 101 1
	uses 11 102 2
	engine=video uses 12 104 4
	scanned
	busy /a 1
	memory /a 5
	busy other 6 other
	memory other 10 other
	shows 'series 2'
	[[ $(grep -c '{bus_id' <<<"$body") == 4 && $body =~ overflows_total\ [1-9] ]]
}

@test "a cgroup that is gone gives up its series, and comes back without its history" {
	starts 10 /a 100 1
	serve_cgroups --cgroup-series 2 --cgroup-expiry 1ms
	uses 10 103 1
	scanned
	busy /a 3
	moves 10 /b
	scanned
	scanned
	busy /b 0
	memory /b 1
	[[ $body != *'"/a"'* && $body != *'"other"'* ]]
	moves 10 /a
	scanned
	scanned
	busy /a 0
}

@test "any name gives valid labels, and names that escape alike share a series" {
	starts 10 $'/a\e' 1 1
	starts 11 '/a\x1b' 1 2
	engine='"}' starts 12 $'/"} 1\\\xff' 1 4
	starts 13 "/$(printf %01024d 0)" 1 8
	starts 14 / 1 16
	rm proc/14/cgroup
	serve_cgroups
	memory '/a\\x1b' 3
	busy '/\"} 1\\\\xff' 0 '\"}'
	memory other 8 other
	memory unknown 16
	[[ ! $(grep -o '^drm.*} ' <<<"$body" | sort | uniq -d) ]]
	promtool check metrics <<<"$body"
}

@test "a blocked fdinfo stops neither scrapes nor the probe, and its client keeps its series" {
	starts 10 /a 100 1
	starts 11 /b 100 2
	serve_cgroups --cgroup-expiry 1ms
	uses 10 101 1
	scanned
	mkfifo fifo
	mv fifo proc/10/fdinfo/3
	uses 11 102 2
	scanned
	busy /a 1
	memory /a 1
	busy /b 2
	shows 'blocked_clients 1'
	get /-/healthy
	[[ $head == *' 200 '* ]]
}

@test "hidden processes give a metric, and one warning that names the drop-in" {
	starts 10 /a 1 1
	serve_cgroups
	shows 'processes_hidden{reason="'{permission,pid_namespace}'"} 0'
	[[ $(<log) != *hidden* ]]

	rmdir proc/1
	scanned
	scanned
	shows 'processes_hidden{reason="'{'permission"} 1','pid_namespace"} 0'}

	mkdir proc/1 proc/self/ns
	touch proc/self/ns/pid
	scanned
	scanned
	shows 'processes_hidden{reason="'{'permission"} 0','pid_namespace"} 1'}
	[[ $(grep -c "other users' processes are hidden.*cgroups.conf" log) == 1 ]]
	[[ $(grep -c 'PID namespace are hidden.*cgroups.conf' log) == 1 ]]
}

@test "while the kernel refuses, the probe fails with the cause, and the counters are kept" {
	starts 10 /a 100 1
	serve_cgroups
	uses 10 101 1
	scanned

	touch refused
	wait_until grep -q 'cannot measure use by cgroup: access refused' log
	get /-/healthy
	[[ $head == *' 503 '* && $body == *'access refused'* ]]
	get /-/healthy HEAD
	[[ $head == *' 503 '* && $body != *refused* ]]

	rm refused
	scanned
	uses 10 103 1
	scanned
	busy /a 3
	get /-/healthy HEAD
	[[ $head == *' 200 '* && $(grep -c refused log) == 1 ]]
}

@test "the fdinfo of an idle xe GPU is left unread until it could sleep, and no work is lost" {
	local power=sys/gpu/power

	mkdir -p $power sys/class/drm/card0
	ln -s ../../../gpu sys/class/drm/card0/device
	echo active >$power/runtime_status
	echo 2000000000 >$power/autosuspend_delay_ms
	starts 10 /a 700 1
	MOCK_DRIVER=xe serve_cgroups
	uses 10 703 2
	scanned
	busy /a 0
	memory /a 1

	# A new client shows that the GPU is in use.
	starts 11 /b 700 1
	scanned
	scanned
	busy /a 3
	memory /a 2

	# Reads do no harm to a GPU that cannot sleep.
	echo on >$power/control
	uses 10 704 2
	scanned
	busy /a 4

	# With no delay, a read comes every 2 s.
	echo 0 >$power/autosuspend_delay_ms
	echo auto >$power/control
	scanned
	uses 10 705 2
	wait_until eval 'get /metrics; busy /a 5 >/dev/null'
}

@test "memory is flat over many scans of many clients" {
	own_kib() { awk '/^RssAnon/ { print $2 }' "/proc/$server/status"; }

	for pid in {100..119}; do starts "$pid" "/job$pid" 1 1; done
	# ASan's quarantine keeps freed memory, which would look like growth.
	printf 'ASAN_OPTIONS=detect_leaks=0:quarantine_size_mb=0:%s\0' \
		thread_local_quarantine_size_kb=0 >proc/self/environ
	serve_cgroups --cgroup-interval 1ms
	wait_until has_scans 50
	before=$(own_kib)
	wait_until has_scans 250
	echo "$before KiB, then $(own_kib) KiB"
	((before > 0 && $(own_kib) - before < 400))
}

@test "serve says when it scans less often, to stay within its share of a CPU" {
	starts 10 /a 1 1
	MOCK_BATCH_MS=200 serve --cgroups --cgroup-interval 5ms
	wait_until grep -q 'clients are read only every 4 s, to keep scans within 5% of a CPU' log
	has_scans 2
	((scans <= 3))
}
