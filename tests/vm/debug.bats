# SPDX-License-Identifier: GPL-2.0-only
# tests/vm/run must fail on the errors that only the debug kernel detects. Each test is a
# slow boot, so these run in 'make stress' and not in 'make test'.

bats_require_minimum_version 1.5.0

@test "the runner fails on a lockdep report" {
	run -125 "$BATS_TEST_DIRNAME/run" --debug -- modprobe misbehave how=lockdep
	[[ $output == *'the kernel complained: '*'circular locking'* ]]
}

@test "the runner fails on a leak in the last moments of a run" {
	run -125 "$BATS_TEST_DIRNAME/run" --debug -- modprobe misbehave how=leak
	[[ $output == *'the kernel complained: '*'unreferenced object'* ]]
}
