#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The parts of 'make check-hardware' that can be tested without a GPU.
# shellcheck disable=SC2154

load cli

top=$BATS_TEST_DIRNAME/../..

selftest() {
	python3 -B "$top/tests/hardware/selftest.py" "$@"
}

@test "check-hardware reads each driver's own files, and fails the figures that they contradict" {
	selftest Drivers
}

@test "check-hardware passes nothing without a witness, and blames us for no desktop's work" {
	selftest Verdicts
}

@test "check-hardware leaves nothing of a load running" {
	selftest Children
}

@test "check-hardware has a status of its own, and prints no report, where it cannot run" {
	ln -s "$(command -v mock-drmtelem)" drmtelem
	PATH=$PWD:$PATH
	run -2 --separate-stderr "$top/scripts/check-hardware" -- true
	[[ ! $output && $stderr == *'say which device the load is for'*'card1 (mock), card2 (mock)' ]]
	run -2 --separate-stderr "$top/scripts/check-hardware" -d card9
	[[ ! $output && $stderr == *"no device matches 'card9'"* ]]
	run -2 "$top/scripts/check-hardware" --seconds 0
	run -2 make -sC "$top" check-hardware DEVICE='no such' LOAD='echo "a b"'
	[[ $output == *"no device matches 'no such'"* ]]
}
