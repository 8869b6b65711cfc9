# SPDX-License-Identifier: GPL-2.0-only
# tests/vm/run itself: a test rig that cannot fail proves nothing.

bats_require_minimum_version 1.5.0

vm() {
	"$BATS_TEST_DIRNAME/../vm/run" "$@"
}

@test "the runner passes on the arguments, directory, stdout, stderr and status" {
	cd "$BATS_TEST_TMPDIR"
	echo host >file
	# shellcheck disable=SC2016
	run -42 --separate-stderr vm -- sh -c '
		cat file; echo "$1"; echo oops >&2
		touch file 2>/dev/null || touch "$TMPDIR/file" && exit 42' - "a 'b' \$c"
	[[ $output == $'host\n'"a 'b' \$c" ]]
	# shellcheck disable=SC2154
	[[ $stderr == *oops ]]
}

@test "the runner fails on a kernel warning, whatever the command's status" {
	run -125 vm -- sh -c 'modprobe misbehave how=warn; true'
	[[ $output == *'the kernel complained: '*WARNING*misbehave* ]]
}

@test "the runner fails on a hang" {
	run -125 vm --timeout 15 -- sh -c 'echo started; modprobe misbehave how=hang'
	[[ $output == *started*'hang: no output for 15 s'* ]]
}
