#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# Which processes a repeated scan searches, and its budget. The clock and the CPU time are made up.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154

load cli
load procs

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	spawned=()
	truncate -s 128 node
	chmod +t node
}

teardown() {
	disown -a
	((${#spawned[@]} == 0)) || kill -KILL "${spawned[@]}" 2>/dev/null || true
}

# scanner PERCENT: start scan-clients, on ./proc if there is one.
scanner() {
	local user=()

	((EUID == 0)) || user=(--map-root-user)
	if [[ -d proc ]]; then
		coproc unshare "${user[@]}" --mount sh -c \
			'mount --bind proc /proc && exec scan-clients "$1"' - "$1" 2>warnings 3>&-
	else
		coproc scan-clients "$1" 3>&-
	fi
	spawned+=($!)
}

# scan SECONDS...: scan after each of those times. $output gets a line for each scan.
scan() {
	local seconds line

	output=''
	for seconds; do
		echo "$seconds" >&"${COPROC[1]}"
		read -r line <&"${COPROC[0]}"
		output+=$line$'\n'
	done
}

# scans COUNT: a second apart, or as soon as the budget allows.
scans() {
	# shellcheck disable=SC2046
	scan $(yes 1 | head -n "$1")
}

is_asleep() {
	! grep -h ^State "/proc/$1/task/"*/status | grep -qv sleeping
}

# opener MODE: start late-opener as $pid. $opener is the process that opens.
opener() {
	rm -f opener
	late-opener "$1" node 3>&- &
	pid=$!
	spawned+=("$pid")
	wait_until test -s opener
	opener=$(<opener)
	spawned+=("$opener")
	wait_until is_asleep "$pid"
}

swap() {
	rm -f swapped
	kill -USR1 "$opener"
	wait_until test -e swapped
}

# bystander PID DESCRIPTORS: a process in ./proc with that many descriptors, numbered from 10.
bystander() {
	mkdir -p "proc/$1/fd"
	(cd "proc/$1/fd" && seq 10 $((9 + $2)) | xargs touch)
}

client() {
	stage "$1" app 1 "$PWD/node" "drm-client-id: $1" 'drm-engine-gfx: 5 ns' \
		"drm-resident-vram: ${2:-1}"
}

# After the first scan, the CPU time stays within PERCENT of the time and of the 4 s that can be
# saved up. SLACK-MS is for the work that is under way when the budget runs out.
within() {
	holds ".[0] as \$first | all(.cpu_ms - \$first.cpu_ms <=
		(.ms - \$first.ms + 4000) * $1 / 100 + $2)"
}

@test "a process that does not run is searched only once a minute" {
	opener main
	scanner 10
	scan 0 0
	scan 10 10 10 10 10 10 10 10 10 10 10 10
	holds "map(select(any(.searched[]; . == $pid))) | length >= 2, length <= 3"
}

@test "the next scan sees a new process, and an old one that reuses a descriptor in any thread" {
	scanner 10
	scan 0
	for mode in main thread; do
		opener $mode
		scan 0 0
		holds "all(.clients | has(\"$pid\") | not)"
		for listed in true false true; do
			swap
			scan 0
			holds ".[0].clients | has(\"$pid\") == $listed"
		done
	done

	sleep 1000 4<node 3>&- &
	spawned+=($!)
	wait_until test /proc/$!/fd/4 -ef node
	scan 0
	holds ".[0].clients | has(\"$!\")"
}

@test "a sleeping process whose descriptors another has changed is found within a minute" {
	opener sharer
	scanner 10
	scan 0 0
	swap
	scan 0
	holds ".[0].clients | has(\"$opener\")"
	kill "$opener"
	scan 60
	holds ".[0].clients | has(\"$pid\")"

	# Its client goes as soon as the file is closed.
	opener sharer
	swap
	scan 0 0
	swap
	scan 0
	holds ".[0].clients | has(\"$pid\") | not"
}

@test "too many descriptors make old processes wait, but neither known clients nor new processes" {
	for pid in {100..139}; do bystander "$pid" 20; done
	client 10
	MOCK_LOOK_MS=1 scanner 10
	scans 30
	within 10 60
	holds '(.[0].searched | length > 40), (.[1].notes == ""),
		(.[-1].notes | test("^new clients may be late by (8|9|1[0-2]) s, .* 10% of a CPU\n$")),
		.[-1].ms - .[0].ms < 60000'

	sed -i 's/vram: 1/vram: 2/' proc/10/fdinfo/3
	client 500
	scan 1
	holds '.[0].clients | .["10"].bytes == 2, .["500"].has_load'

	# The work that a client did before it was found must not count as that of one interval.
	holds '.[0].searched | any(. >= 100 and . < 140)'
	pid=$(jq '.searched | map(select(. >= 100 and . < 140))[-1]' <<<"$output")
	stage "$pid" app 1 "$PWD/node" 'drm-client-id: 900' 'drm-engine-gfx: 5 ns'
	scans 14
	holds "map(.clients[\"$pid\"].has_load | values) | .[:2] == [false, true]"

	rm -r proc/1[0-3]?
	scans 2
	holds '.[-1].notes == ""'
}

@test "a process with very many descriptors holds up no other, and is searched to its end" {
	bystander 100 3000
	bystander 101 1
	mkdir -p proc/{self,1}
	MOCK_LOOK_MS=1 scanner 10
	scans 10
	within 10 600
	client 101
	scans 4
	holds '.[-1].clients | has("101")'
	client 100
	scans 80
	holds '.[-1].clients | has("100")'
}

@test "scans are spaced out if reading the clients costs too much, in the readers too" {
	client 10
	MOCK_BATCH_MS=400 scanner 10
	scans 6
	within 10 400
	holds '.[1].ms - .[0].ms < 4000, .[-1].ms - .[-2].ms >= 7900,
		(.[-1].notes | test("^clients are read only every 8 s, to keep scans within 10% "))'
}

@test "one very slow scan does not hold up the next ones, but a second is paid for" {
	mkdir -p proc/{self,1}
	MOCK_BATCH_MS=30000 scanner 10
	for wait in '< 60000' '> 500000'; do
		scan 1
		client 10
		scan 1
		slow=$output
		rm -r proc/10
		scan 1
		output=$slow$output
		holds ".[1].ms - .[0].ms $wait"
	done
}

@test "one very slow search does not keep new clients from being found" {
	mkdir -p proc/{self,1}
	MOCK_LOOK_MS=30000 scanner 10
	scan 0
	bystander 100 1
	scan 1
	client 10
	scan 10
	holds '.[0].clients | has("10")'
}

@test "a file that no process held for a scan, as in a socket, is not taken for a new one" {
	client 10
	scanner 0
	scan 0
	rm -r proc/10
	scan 1
	stage 11 app 1 "$PWD/node" 'drm-client-id: 10' 'drm-engine-gfx: 5 ns'
	client 12
	scan 1
	holds '.[0].clients | map_values(.has_load) == {"11": false, "12": true}'
}

@test "each of many clients gets its own figures, on both sides of blocked reads" {
	for pid in {100..139}; do client "$pid" "$pid"; done
	for pid in 100 117 118 139; do block $pid; done
	scanner 0
	scan 0
	holds '.[0].clients | length == 40, (to_entries |
		map(select(.value.bytes != (.key | tonumber)).key) == ["100", "117", "118", "139"])'
}
