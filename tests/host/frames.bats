#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The library's rule for the present load, on a GPU that sleeps between frames, whenever in
# a frame it is asked. See tests/progs/frames.c.

# always LOAD MHZ ARG...: every measurement gives these, and takes at most 12 periods.
always() {
	frames "${@:3}" >"$BATS_TEST_TMPDIR/out"
	[[ $(cut -d' ' -f1,2 "$BATS_TEST_TMPDIR/out" | sort -u | tee /dev/stderr) == "$1 $2" ]]
	awk '$3 > 610 { print; exit 1 }' "$BATS_TEST_TMPDIR/out"
}

@test "from 100 down to 5 frames a second, the load and the clock are those of whole frames" {
	for frame in 10 20 30 50 70 100 150; do
		always 30.0 600 clock $frame $((frame * 3 / 10))
	done
	always 10.0 600 clock 200 20
}

@test "so is the load of a GPU without a clock" {
	for frame in 10 20 30 50 70 100 150; do
		always 30.0 0 clockless $frame $((frame * 3 / 10))
	done
}

@test "unseen work between sleeps is unknown, and never 0" {
	always nan 0 unseen 30 9
	always nan 0 unseen 100 30
}

@test "once the frames stop, a sleep reads 0, and at once if it has lasted four periods" {
	# The last frame is so long that it holds the whole sleep.
	frames clock 400 10 3 | tail -n +11 >"$BATS_TEST_TMPDIR/out"
	awk '$1 != 0 || $2 != 0 || $3 > (NR > 200 ? 0 : 210) { print; exit 1 }
		END { exit NR != 390 }' "$BATS_TEST_TMPDIR/out"
}
