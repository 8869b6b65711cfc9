#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The fdinfo parser, on the dialects of real drivers. Unknown is printed as -1.

# parses TEXT LINE...: TEXT is for printf's %b.
parses() {
	diff <(printf '%s\n' "${@:2}") <(printf %b "$1" | fdinfo-dump)
}

@test "engines, capacities and regions are read, with any unit and spacing" {
	parses 'pos:\t0\ndrm-driver:\tv3d\ndrm-client-id:\t7\ndrm-engine-bin: \t5000000000123 ns
drm-engine-capacity-video:\t2\ndrm-engine-video:9 ns\ndrm-maxfreq-bin:\t800000000 Hz
drm-total-memory:\t3 MiB\ndrm-shared-memory:\t1 MiB\ndrm-total-a:\t4 KiB\ndrm-total-b:\t0\n' \
		'stats 1 id 7' 'engine bin 5000000000123 x1' 'engine video 9 x2' \
		'region memory 3145728' 'region a 4096' 'region b 0'
}

@test "memory is what is resident, or else the total, and cycles are no region" {
	parses 'drm-memory-vram:\t8 KiB\ndrm-resident-a:\t1\ndrm-total-a:\t2\ndrm-total-b:\t3
drm-resident-b:\t4\ndrm-total-c:\t5\ndrm-memory-c: \t0\ndrm-total-d:\t6\ndrm-total-cycles-rcs:\t99\n' \
		'stats 0 id -1' 'engine rcs -1 x1' 'region vram 8192' 'region a 1' 'region b 4' \
		'region c 0' 'region d 6'
}

# loads EXPECTED MS...: the loads of an engine whose counter has these values, a second apart.
# A value of - leaves the engine out.
loads() {
	local texts=() ms

	for ms in "${@:2}"; do
		[[ $ms == - ]] && texts+=('') || texts+=("drm-engine-gpu: ${ms}000000 ns"$'\n')
	done
	diff <(echo "$1") <(fdinfo-dump "${texts[@]}")
}

@test "a counter that resets or wraps costs one reading" {
	loads '60 nan 60 60' 700000 700600 200 800 1400
	loads '60 nan 60 60' 3600 4200 505 1105 1705
	loads 'nan 60' 700000 400000 400600
	loads '100 nan 100 100' 1000 2000 500 1510 2520
}

@test "a counter that dips and recovers adds nothing" {
	loads '0 0 0 60' 700600 700500 700550 700600 701200
	loads 'nan 60 60' 5000 0 5600 6200
	loads 'nan 0 60' 5000 0 0 5600
}

@test "a counter that appears late has no load for the time before, but a long job is 100%" {
	loads 'nan 60' - 700000 700600
	loads 'nan 60' 0 700000 700600
	loads '30 60' - 300 900
	loads '0 0 100' 1000 1000 1000 4000
}

@test "cycles give a load against the total cycles, unless there is a time" {
	local xe='drm-cycles-rcs: %d\ndrm-total-cycles-rcs: %d\n' a b c d

	# shellcheck disable=SC2059
	{
		printf -v a "$xe" 5000 90000
		printf -v b "$xe" 5400 91000
		printf -v c "$xe" 5500 200
		printf -v d "$xe" 6000 2200
	}
	[[ $(fdinfo-dump "$a" "$b" "$c" "$d" "$d") == '40 nan 25 nan' ]]
	[[ $(fdinfo-dump "$a" "$b"$'drm-engine-capacity-rcs: 2\n') == 20 ]]
	[[ $(fdinfo-dump "$a"$'drm-engine-rcs: 0 ns\n' "$b"$'drm-engine-rcs: 100000000 ns\n') == 10 ]]
}

@test "a bad line costs only itself" {
	local long

	printf -v long 'x%.0s' {1..300}
	parses "drm-client-id: -1\ndrm-engine-a: -5 ns\ndrm-engine-b: 5\ndrm-engine-: 5 ns\n\0\xff\n
drm-engine-c: 99999999999999999999 ns\ndrm-engine-$long: 1 ns\ndrm-engine-${long:0:32}: 1 ns
drm-total-d: 1 parsec\nno colon\ndrm-engine-ok: 1 ns\ndrm-engine-capacity-ok: 0\ndrm-total-cut: 12" \
		'stats 0 id -1' 'engine ok 1 x1'
}

@test "engines and regions past the 64th are left out" {
	run fdinfo-dump < <(seq 100 | sed 's/.*/drm-engine-e&: 1 ns\ndrm-total-r&: 1/')
	[[ ${#lines[@]} == 129 && ${lines[64]} == 'engine e64 1 x1' && ${lines[128]} == 'region r64 1' ]]
}
