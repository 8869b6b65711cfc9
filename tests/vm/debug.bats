# SPDX-License-Identifier: GPL-2.0-only
# The runner fails on what only the debug kernel reports. Each test is a slow
# boot, so they are part of 'make stress'.

bats_require_minimum_version 1.5.0

@test "the runner fails on a lockdep report" {
	run -125 "$BATS_TEST_DIRNAME/run" --debug -- modprobe misbehave how=lockdep
	[[ $output == *'the kernel complained: '*'circular locking'* ]]
}

@test "the runner fails on a leak in the last moments of a run" {
	run -125 "$BATS_TEST_DIRNAME/run" --debug -- modprobe misbehave how=leak
	[[ $output == *'the kernel complained: '*'unreferenced object'* ]]
}
