#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# make install, from a copy of the userspace sources alone.

load cli

# build ARG...: run make with these arguments in the copy of the sources.
build() {
	env -u MAKEFLAGS -u SANITIZE make -s -j2 -C "$sources/tools/drmtelem" CFLAGS=-O0 "$@"
}

# Install in four ways, and then delete the sources.
setup_file() {
	local sources=$BATS_FILE_TMPDIR/sources

	mkdir "$sources"
	cd "$BATS_TEST_DIRNAME/../.." || return
	cp -r --parents tools/drmtelem include/uapi Documentation/drmtelem LICENSES "$sources"
	cd "$BATS_FILE_TMPDIR" || return

	cat >bare-pkg-config <<-'EOF'
		#!/bin/sh
		case "$*" in *ncurses* | *microhttpd* | *protobuf*) exit 1 ;; esac
		exec pkg-config "$@"
	EOF
	chmod +x bare-pkg-config
	build install PREFIX="$PWD/bare" PKG_CONFIG="$PWD/bare-pkg-config" RST2MAN=absent 2>bare.log
	build install PREFIX="$PWD/prefix"
	build install DESTDIR="$PWD/stage dir" PREFIX=/usr LIBDIR=/usr/lib64
	build install PREFIX="$PWD/undone"
	touch undone/bin/other
	build uninstall PREFIX="$PWD/undone"
	rm -r "$sources"
	export prefix=$PWD/prefix
}

@test "every command runs from a prefix that has moved" {
	cp -a "$BATS_FILE_TMPDIR/stage dir/usr" moved
	for command in clients top serve perfetto plot; do
		run -0 env PATH=/nonexistent moved/bin/drmtelem "$command" --help
		[[ $output == "Usage: drmtelem $command "* ]]
	done
}

@test "DESTDIR and LIBDIR place the files, and DESTDIR is in none of them" {
	cd "$BATS_FILE_TMPDIR/stage dir"
	[[ -f usr/lib64/libdrmtelem.so ]]
	[[ $(PKG_CONFIG_PATH=usr/lib64/pkgconfig pkg-config --variable libdir libdrmtelem) == /usr/lib64 ]]
	run ! grep -r 'stage dir' .
}

@test "uninstall removes all that was installed, and nothing else" {
	cd "$BATS_FILE_TMPDIR"
	[[ $(find undone ! -type d) == undone/bin/other ]]
}

@test "a missing library leaves out only its program, which then says what to install" {
	cd "$BATS_FILE_TMPDIR"
	bare/bin/drmtelem clients --help
	for missing in top:libncurses-dev serve:libmicrohttpd-dev perfetto:libprotobuf-c-dev; do
		grep "Left out ${missing/:/.*}" bare.log
		run -1 env PATH=/nonexistent bare/bin/drmtelem "${missing%:*}"
		[[ $output == *"not installed; install "*"${missing#*:}"* ]]
	done
	grep 'Left out the man pages.*python3-docutils' bare.log
	[[ ! -e bare/lib/systemd ]]
}

@test "with COMPLETE=1, a missing library or rst2man stops the build" {
	local sources=$BATS_TEST_DIRNAME/../..

	run -2 build -n COMPLETE=1 O="$PWD" PKG_CONFIG="$BATS_FILE_TMPDIR/bare-pkg-config"
	[[ $output == *'would leave out '*libprotobuf-c-dev*libmicrohttpd-dev*libncurses-dev* ]]
	run -2 build -n COMPLETE=1 O="$PWD" RST2MAN=absent
	[[ $output == *"would leave out 'the man pages"* ]]
}

@test "the example builds against the installed library, shared and static" {
	local example=$prefix/share/doc/drmtelem/examples/subscribe.c

	export PKG_CONFIG_PATH=$prefix/lib/pkgconfig
	# shellcheck disable=SC2046
	cc -Wall -Werror -o shared "$example" $(pkg-config --cflags --libs libdrmtelem)
	# shellcheck disable=SC2046
	cc -static -o static "$example" $(pkg-config --static --cflags --libs libdrmtelem)
	run -1 env LD_LIBRARY_PATH="$prefix/lib" ./shared
	[[ $output == *drm-telemetry* ]]
	run -1 ./static
	[[ $output == *drm-telemetry* ]]
}

@test "each command has a man page, and the manual names each of its options" {
	local commands

	commands=$(drmtelem --help | sed -nE 's/^  ([a-z]+)  .*/\1/p')
	[[ $commands == *perfetto* && -f $prefix/share/man/man5/drmtelem-json.5 ]]
	for command in $commands; do
		sed 's,[\],,g' "$prefix/share/man/man1/drmtelem-$command.1" >page
		grep -i "^drmtelem-$command - " page
		sed 's,[\],,g' "$prefix/share/man/man1/drmtelem.1" >>page
		for option in $(drmtelem "$command" --help | sed -nE 's/^ +(-., )?(--[a-z-]+).*/\2/p'); do
			grep -q -e "$option" page
		done
	done
}

# completes WORD...: print what bash would offer for the last one.
completes() {
	local COMP_WORDS=("$prefix/bin/drmtelem" "$@") COMP_CWORD=$#

	_drmtelem drmtelem "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
	echo "${COMPREPLY[*]}"
}

@test "bash completes commands and their options" {
	# shellcheck source=/dev/null
	. "$prefix/share/bash-completion/completions/drmtelem"
	[[ $(completes wa) == 'watch wait' ]]
	[[ $(completes wait --load) == '--load-above --load-below' ]]
	[[ $(completes serve --li) == --listen ]]
	[[ ! $(completes stat -- ls --j) ]]
}

@test "systemd accepts the unit and rates it as hardened" {
	local unit=$prefix/lib/systemd/system/drmtelem.service

	run -0 systemd-analyze verify --man=no "$unit"
	[[ $output != *drmtelem* ]]
	systemd-analyze security --offline=yes --threshold=15 "$unit"
	run ! grep ^PrivateNetwork "$unit"
}

@test "the drop-in for cgroups is not active until it is copied, and systemd then accepts it" {
	[[ $(ls "$prefix/lib/systemd/system") == drmtelem.service ]]
	cp "$prefix/lib/systemd/system/drmtelem.service" .
	install -Dm644 -t drmtelem.service.d "$prefix/share/drmtelem/cgroups.conf"

	run -0 systemd-analyze verify --man=no "$PWD/drmtelem.service"
	[[ $output != *drmtelem* ]]
	run -0 env SYSTEMD_LOG_LEVEL=debug systemd-analyze verify --man=no "$PWD/drmtelem.service"
	[[ $output == *"Command Line: $prefix/bin/drmtelem serve --cgroups "* ]]
	[[ $output == *'AmbientCapabilities: cap_dac_read_search cap_sys_ptrace'* ]]
	[[ $output == *'PrivateUsers: no'* ]]
}
