#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# scripts/check-layers, on small trees.

bats_require_minimum_version 1.5.0

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	mkdir -p base model cmd/one cmd/two
	echo 'void low(void);' >base/low.h
	echo 'void low(void) {}' >base/low.c
	printf '#include "base/low.h"\nvoid high(void) { low(); }\n' >model/high.c
	touch model/high.h cmd/two/two.h
}

# check STATUS
check() {
	find . -name '*.c' -execdir cc -I"$PWD" -c {} +
	run "-$1" "$BATS_TEST_DIRNAME/../../scripts/check-layers" . .
}

@test "includes and calls may go down" {
	check 0
}

@test "an include that goes up is refused" {
	echo '#include "model/high.h"' >base/other.h
	check 1
	[[ $output == 'base/other uses model/high, which is in a higher layer' ]]
}

@test "so is a call that goes up without an include" {
	echo 'void high(void); void other(void) { high(); }' >base/other.c
	check 1
	[[ $output == 'base/other uses model/high, which is in a higher layer' ]]
}

@test "one command may not use another's files" {
	echo '#include "cmd/two/two.h"' >cmd/one/one.h
	check 1
	[[ $output == *'belongs to another command' ]]
}

@test "a circle within a layer is refused, and its files are named" {
	echo 'void ping(void); void pong(void) { ping(); }' >base/pong.c
	echo 'void pong(void); void ping(void) { pong(); }' >base/ping.c
	check 1
	[[ $output == *base/ping* && $output == *base/pong* ]]
}
