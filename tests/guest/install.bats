#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The Debian packages and the static program, which tests/prepare builds. The tests that install
# the packages are in tests/install and tests/packages.
# bats file_tags=plain

load helpers

build=$BATS_TEST_DIRNAME/../../build

@test "the Debian packages' programs, example and completion work" {
	local card lib package

	for package in drmtelem libdrmtelem0 libdrmtelem-dev; do
		dpkg-deb --extract "$build/$package"_*.deb root
	done
	PATH=$PWD/root/usr/bin:/usr/bin:/bin
	sim_add a job_us=10000 source=counter
	card=$(sim_card a)

	[[ $(drmtelem get --fields device,load_percent --no-header) == "$card  100.0" ]]
	drmtelem perfetto --duration 200ms -o gpu.pftrace
	grep -qF "$card load (%)" gpu.pftrace

	lib=$(echo root/usr/lib/*/libdrmtelem.so)
	cc -o subscribe root/usr/share/doc/drmtelem/examples/subscribe.c -Iroot/usr/include "$lib"
	spawn env LD_LIBRARY_PATH="${lib%/*}" ./subscribe >log
	wait_until contains "$card 100.0%" log

	# shellcheck source=/dev/null
	. root/usr/share/bash-completion/completions/drmtelem
	COMP_WORDS=(drmtelem get -d ca) COMP_CWORD=3
	_drmtelem drmtelem ca -d
	[[ ${COMPREPLY[*]} == "$card" ]]
}

@test "the static drmtelem runs with nothing else in its root" {
	sim_add a job_us=10000 source=counter
	cp "$build/static/drmtelem" .
	run -0 chroot . /drmtelem watch -n 2 --json
	check 'length == 2, (.[-1].load_percent | near(100; 0.5))'
}
