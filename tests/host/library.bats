#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# libdrmtelem against a mock of the kernel: see tests/mock/kernel.c.

first=('sample card1 seq 1 load 0.1' 'sample card2 seq 1 load 0.1')

# reports SCENARIO LINE...: check that the library reports exactly these lines in that scenario.
reports() {
	mock-kernel "$1" >"$BATS_TEST_TMPDIR/got"
	printf '%s\n' "${@:2}" | diff - "$BATS_TEST_TMPDIR/got"
}

@test "a subscriber gets a first sample of each device without a notification" {
	reports quiet "${first[@]}"
}

@test "an interrupted dump is retried until it is whole" {
	reports interrupted "${first[@]}"
}

@test "a dump that is always interrupted fails rather than comes out short" {
	reports always-interrupted \
		'Device or resource busy: devices came or went during each of 100 tries to list them; no devices'
}

@test "an error at the end of a dump fails it, with the kernel's reason" {
	reports failed-dump 'Operation not permitted: no more; no devices'
}

@test "a refused query gives the kernel's reason, in one line" {
	reports refused-query 'Operation not permitted: not for you'
}

@test "newer commands, attributes and groups are skipped, and 100 engines are all read" {
	reports future 'sample card1 seq 1 load 10.0' 'sample card2 seq 1 load 10.0' \
		'sample card1 seq 2 load 10.0'
}

@test "replies and notifications from a process are ignored" {
	reports not-the-kernel "${first[@]}" 'sample card1 seq 2 load 0.1'
}

@test "a window that was both queried and sent is reported once" {
	reports repeated "${first[@]}" 'sample card1 seq 2 load 0.1'
}

@test "after an overrun come the queued windows, the missed hotplug and the exact loss" {
	reports overrun "${first[@]}" 'sample card2 seq 2 load 0.1' 'sample card2 seq 3 load 0.1' \
		'removed card1' 'added card3' 'lost card2 6' 'sample card2 seq 10 load 0.1' \
		'sample card3 seq 10 load 0.1'
}

@test "the window that a missed suspend ended counts as lost" {
	run mock-kernel overrun-asleep
	[[ $output == *$'\nlost card2 7\nsample card2 seq 10 '* ]]
}

@test "a subscriber that catches up after an rmmod does not load the module again" {
	reports unloaded "${first[@]}" 'removed card2' 'removed card1'
}

@test "a malformed message is an error that the subscriber survives" {
	reports malformed "${first[@]}" 'Bad message: cannot read a notification: Bad message' \
		'lost card1 1' 'sample card1 seq 3 load 0.1'
}

@test "a device whose attributes are cut short is not taken for one that has fewer" {
	reports cut-device "${first[@]}" 'Bad message: cannot read a notification: Bad message'
}

@test "the shared library exports its header's functions and no more, and never prints or exits" {
	local lib header=$BATS_TEST_DIRNAME/../../tools/drmtelem/include/drmtelem.h
	lib=$(dirname "$(command -v drmtelem)")/../lib/libdrmtelem.so

	diff <(sed -n 's/^[a-z].*[ *]\(drmtelem_[a-z_]*\)(.*/\1/p' "$header" | sort) \
		<(nm -D --defined-only "$lib" | sed -n 's/.* [TDB] \([^@]*\).*/\1/p' | sort)
	run nm -D --undefined-only "$lib"
	[[ $output == *' nl_connect'* ]]
	[[ ! $output =~ \ (_?exit|abort|f?printf|f?puts|fwrite|perror|stderr|stdout)@ ]]
}
