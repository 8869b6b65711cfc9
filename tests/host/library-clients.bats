#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The library's calls for monitors, on the mock kernel and on made-up fdinfo. The reads follow
# each other at once, so five seconds of work between two of them is a load of 100%. fdinfo.bats
# tests the parser and the counters.

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

# client FILE ID BUSY_SECONDS
client() {
	printf 'drm-client-id: %d\ndrm-engine-copy: 0 ns\ndrm-engine-gfx: %d000000000 ns\n' \
		"$2" "$3" >"$1"
}

# gives 'LINE,LINE...' STEP...
gives() {
	diff <(echo "$1") <(mock-clients "${@:2}" | paste -sd ,)
}

@test "each file's load is its busiest engine's since the last round, in any order" {
	client a1 1 100 && client a2 1 105 && client b 2 7
	gives 'nan - -1,nan - -1,0 - -1,100 - -1,0 - -1' a1 b end b a2 end a2
}

@test "a file that two processes share counts once in a round" {
	client a1 1 100 && client a2 1 105
	gives 'nan - -1,EALREADY,100 - -1,EALREADY' a1 a2 end a2 a2
}

@test "a file that a round left out is forgotten, and a reset counter has no load" {
	client a1 1 100 && client a2 1 105
	printf 'drm-client-id: 1\ndrm-engine-gfx: 5 ns\n' >reset
	gives 'nan - -1,nan - -1,nan - -1,0 - -1' a1 end end a2 end reset end reset
}

@test "files without a client id have memory but no load, and are not taken for one file" {
	printf 'drm-engine-gfx: 5 ns\ndrm-total-memory: 2 kB\n' >a
	: >empty
	gives 'nan memory 2048,nan memory 2048,nan - -1,nan memory 2048' a a empty end a
}

@test "the main region is the first on the GPU's board, or else gtt, or else the first" {
	printf 'drm-total-%s: %d\n' system0 1 stolen-local0 2 local0 3 local1 4 >i915
	printf 'drm-total-%s: %d\n' gtt 1 vram 2 >amdgpu
	printf 'drm-total-%s: %d\n' system0 1 stolen-system0 2 >integrated
	printf 'drm-total-%s: %d\n' system 0 gtt 2 stolen 0 >xe
	gives 'nan local0 3,nan vram 2,nan system0 1,nan gtt 2' i915 amdgpu integrated xe
}

@test "a descriptor that cannot be read is an error, and the round goes on" {
	client a 1 100
	gives 'nan - -1,EBADF,EISDIR,0 - -1' a end missing . a
}

@test "xe's fdinfo is not read before a span, nor after one that had work but ended asleep" {
	client a 1 100
	gives 'EAGAIN,1 1000 -1,nan - -1,2 1000 -1,EAGAIN' as=xe a span a end as=dozing span a
}

@test "a result of drmtelem_measure_all() is returned once, and not after a later span" {
	gives '2 1000 -1,4 1000 -1' as=full as=advancing all measure measure
	gives '2 1000 -1,5 3000 -1,6 1000 -1' as=full as=advancing span all span measure
}

@test "a span that is repeated for want of a new window has the present count of resets" {
	gives '1 1000 0,1 1000 5' span as=short-and-reset span
}
