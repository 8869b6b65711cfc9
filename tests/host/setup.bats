# SPDX-License-Identifier: GPL-2.0-only
# How the make targets install and fetch packages on a host. The real apt runs here, but with
# the test's own root directory and mirror, and with a fake dpkg that only records its
# arguments.

bats_require_minimum_version 1.5.0

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	cp -r "$BATS_TEST_DIRNAME/../../scripts" .
	mkdir -p bin mirror root/{etc/apt/{apt.conf,preferences}.d,var/{cache/apt,lib/{apt,dpkg},log/apt}}
	touch root/var/lib/dpkg/status dpkg.log
	echo "deb [trusted=yes] copy:$PWD/mirror ./" >root/etc/apt/sources.list

	printf '#!/bin/sh\necho "$*" >>%q\n' "$PWD/dpkg.log" >record
	printf '#!/bin/sh\nexec "$@"\n' >bin/sudo
	chmod +x record bin/sudo
	cat >apt.conf <<-EOF
		Dir "$PWD/root/";
		Dir::State::status "$PWD/root/var/lib/dpkg/status";
		Dir::Bin::dpkg "$PWD/record";
		APT::Sandbox::User "$(id -un)";
	EOF
	export APT_CONFIG=$PWD/apt.conf DPKG_ADMINDIR=$PWD/root/var/lib/dpkg
	export DRMTELEM_CACHE=$PWD/cache PATH=$PWD/bin:$PATH
}

control() {
	printf '%s\n' "Package: $1" 'Version: 1' 'Architecture: amd64' 'Maintainer: none' \
		'Description: none' "${@:2}"
}

installed() {
	control "$1" 'Status: install ok installed' "${@:2}" '' >>root/var/lib/dpkg/status
}

# offer NAME FIELD [FILE...]: put a package on the mirror. Each file holds NAME.
offer() {
	local file

	mkdir -p "$1/DEBIAN"
	chmod 755 "$1/DEBIAN"
	control "$1" ${2:+"$2"} >"$1/DEBIAN/control"
	for file in "${@:3}"; do
		mkdir -p "$1/${file%/*}"
		echo "$1" >"$1/$file"
	done
	dpkg-deb -Znone -b "$1" mirror >/dev/null
}

publish() {
	(cd mirror && dpkg-scanpackages . >Packages 2>/dev/null)
}

# offer_kernel RELEASE: put that kernel's image and header packages on the mirror.
offer_kernel() {
	offer "linux-image-$1" '' "boot/vmlinuz-$1" "lib/modules/$1/modules.order"
	offer "linux-headers-$1" "Depends: linux-headers-${1%-*}" \
		"usr/src/linux-headers-$1"/{Makefile,include/config/auto.conf}
	offer "linux-headers-${1%-*}" '' "usr/src/linux-headers-${1%-*}/Makefile"
}

@test "set-up installs what its purpose lacks, and nothing else" {
	printf '%s\n' 'one,two present lacking' 'three other' >scripts/packages
	installed present
	offer lacking ''
	offer other ''
	publish

	run -0 scripts/install-packages two
	[[ $output == *'installing lacking'* && $output != *present* ]]
	grep -- '--unpack.*/lacking_1' dpkg.log
	run -1 grep other dpkg.log
}

@test "set-up fails sooner than remove a package" {
	echo 'one rival' >scripts/packages
	installed resident
	offer rival 'Conflicts: resident'
	publish

	run -1 scripts/install-packages one
	[[ $output == *'not without removing others'*rival* ]]
	run -1 grep -E 'resident|rival' dpkg.log
}

@test "set-up takes an installed package for the one that it provides" {
	echo 'one rival lacking' >scripts/packages
	installed resident 'Provides: other (= 1), rival'
	offer rival 'Conflicts: resident'
	offer lacking ''
	publish

	run -0 scripts/install-packages one
	[[ $output == *'installing lacking'* && $output != *rival* ]]
}

@test "the guest's busybox is unpacked beside the host's own, not installed" {
	run -1 grep busybox scripts/packages
	installed busybox
	offer busybox-static 'Conflicts: busybox' usr/bin/busybox
	publish

	run -0 --separate-stderr scripts/fetch-packages amd64 busybox-static
	[[ $(<"$output/usr/bin/busybox") == busybox-static ]]
	run -1 grep busybox dpkg.log
}

@test "a stock kernel is the newest of its series that has both an image and headers" {
	offer_kernel 6.1.0-9-amd64
	offer_kernel 6.1.0-10-amd64
	offer linux-headers-6.1.0-11-amd64 ''
	offer linux-image-6.1.0-11-amd64-unsigned ''
	offer linux-image-6.1.0-12-amd64 ''
	offer_kernel 6.1.0-13-cloud-amd64
	offer_kernel 6.12.1+deb13-amd64
	publish

	run -0 --separate-stderr scripts/fetch-stock 6.1
	[[ $(<"$output/vmlinuz") == linux-image-6.1.0-10-amd64 ]]
	run -1 grep linux dpkg.log

	run -1 scripts/fetch-stock 7.3
	[[ $output == *'apt offers no Linux 7.3 for amd64'* ]]
}

@test "among packages named as Ubuntu's are, a stock kernel is the newest generic one" {
	local modules=lib/modules/6.8.0-50-generic

	offer_kernel 5.15.0-99-generic
	offer_kernel 6.8.0-50-generic
	offer linux-modules-extra-6.8.0-50-generic '' "usr/$modules/kernel/qxl.ko"
	publish

	run -0 --separate-stderr scripts/fetch-stock 6.12
	# shellcheck disable=SC2154
	[[ $stderr == *"taking Ubuntu's 6.8.0-50-generic"* ]]
	[[ -f $output/$modules/kernel/qxl.ko && -f $output/$modules/build/Makefile ]]
	[[ -f $output/usr/src/linux-headers-6.8.0-50/Makefile ]]
}
