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

@test "resident memory stands in only where there is no total, and cycles are no region" {
	parses 'drm-memory-vram:\t8 KiB\ndrm-resident-a:\t1\ndrm-total-a:\t2\ndrm-total-b:\t3
drm-resident-b:\t4\ndrm-memory-b: \t4\ndrm-total-cycles-rcs:\t99\n' \
		'stats 0 id -1' 'region vram 8192' 'region a 2' 'region b 3'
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
