#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2154,SC2016
# Test the Debian packages, which tests/prepare builds, with the real apt, dpkg and DKMS on the
# fake machine of ./enter. tests/packages tests them under a real kernel and systemd.

load machine

setup_file() {
	old=$("$top/tests/packages/build-old-package")
	export old
	prepare_machine
	add_dpkg "$old" "$top"/build/*drmtelem*.deb
	small_module other

	# Give drmtelem-dkms a module that is quick to build.
	mkdir checkout/build
	cp "$old" checkout/old.deb
	cp "$top"/build/*drmtelem*.deb checkout/build
	dpkg-deb --raw-extract checkout/build/drmtelem-dkms_*.deb ../dkms
	cp -r ../dkms ../small
	cp checkout/module/{Kbuild,*.c} ../small/usr/src/drmtelem-*
	sed -i 's/"other"/"packaged"/' ../small/usr/src/drmtelem-*/drm_telemetry.c
	dpkg-deb --root-owner-group -Znone --build ../small checkout/build/drmtelem-dkms_*.deb
}

setup() {
	copy_machine
}

@test "lintian finds no error" {
	lintian --allow-root --fail-on error "$top"/build/*drmtelem*.deb
}

@test "make deb installs every build dependency" {
	needed=$(sed -n '/^Build-Depends:/,/^[A-Z]/s/^ \([a-z0-9-]*\).*/\1/p' "$top/debian/control")
	[[ $needed == *python3-docutils* ]]
	# debhelper provides debhelper-compat, and dh-dkms provides dh-sequence-dkms.
	needed=${needed/-compat/}
	for package in ${needed/-sequence/}; do
		grep -E "^([a-z]+,)*deb[, ].*\<$package( |$)" "$top/scripts/packages"
	done
}

@test "make deb does not complain of pkg-config before it has installed it" {
	run -0 --separate-stderr env -u MAKEFLAGS make -n -C "$top" deb PKG_CONFIG=absent
	[[ $output == *build-deb* && ! $stderr ]]
}

@test "the build stops if debian/changelog and the programs differ in version" {
	cp -r "$top/debian" checkout
	sed -i 's/^VERSION := .*/VERSION := 9.9.9/' checkout/tools/drmtelem/Makefile
	run -2 env -C checkout debian/rules build
	[[ $output == *'debian/changelog has version '*' has 9.9.9'* ]]
}

@test "drmtelem-dkms has the source that make install builds" {
	make -s -C "$top/module" source O="$PWD/source"
	diff -r --exclude dkms.conf source "$BATS_FILE_TMPDIR"/dkms/usr/src/drmtelem-*
}

@test "after the manual's install, its other lines work, and its purge leaves nothing" {
	remember
	follow install.rst 'apt install ./build'
	[[ $(module_of "$release") == packaged && ! -e root/run/service ]]
	run -1 machine systemctl is-enabled drmtelem
	commands=$(machine drmtelem --help | sed -nE 's/^  ([a-z]+)  .*/\1/p')
	[[ $commands == *perfetto* ]]
	for command in $commands; do
		root/usr/bin/drmtelem "$command" --help >/dev/null
		[[ -s root/usr/share/man/man1/drmtelem-$command.1.gz ]]
	done
	loads_alerts

	cp root/usr/share/doc/drmtelem/examples/subscribe.c root/root
	machine sh -c "cd /root && $(example install.rst 'cc subscribe.c')"
	run -1 machine /root/a.out
	[[ $output == *drm-telemetry* ]]
	# The machine has all the host's files, so check that the package would have brought these.
	run -0 machine pkg-config --print-requires --print-requires-private libdrmtelem
	for required in "${lines[@]}"; do
		owner=$(dpkg-query --search "*/pkgconfig/${required%% *}.pc")
		dpkg-deb --field checkout/build/libdrmtelem-dev_*.deb Depends | grep -w "${owner%%:*}"
	done

	machine sh -c 'systemctl enable drmtelem && systemctl start drmtelem'
	machine sudo modprobe drm_telemetry
	follow install.rst 'apt purge'
	[[ ! -e root/run/service && ! -e root/sys/module/drm_telemetry ]]
	unchanged
}

@test "an upgrade from the single package restarts the service, and its programs still run" {
	remember
	machine sudo apt install ./old.deb
	machine sh -c 'systemctl enable drmtelem && systemctl start drmtelem'
	machine cc -o /root/old /usr/share/doc/drmtelem/examples/subscribe.c -ldrmtelem
	[[ $(<root/run/service) == *' 0.1.0' ]]

	run -100 machine sudo sh -c 'apt install ./build/drmtelem_*.deb'
	[[ $output == *'Depends: libdrmtelem0'* ]]
	machine sudo sh -c 'apt install ./build/*drmtelem*_amd64.deb'
	[[ $(<root/run/service) == *" $(dpkg-deb --field checkout/build/drmtelem_*.deb Version)" ]]
	[[ $(machine systemctl is-enabled drmtelem) == enabled ]]
	run -1 machine /root/old
	[[ $output == *drm-telemetry* ]]

	machine sudo apt purge drmtelem libdrmtelem0 libdrmtelem-dev
	unchanged
}

@test "an upgrade replaces the loaded module and keeps its access rule, but not from a chroot" {
	module=root/sys/module/drm_telemetry
	install -D <(echo perfmon) "$module/parameters/telemetry_access"
	echo 'description: old' >"$module/modinfo"

	touch root/run/chroot
	machine sudo sh -c 'dpkg --install build/drmtelem-dkms_*.deb'
	[[ $(in_use) == old ]]
	rm root/run/chroot
	machine sudo sh -c 'dpkg --install build/drmtelem-dkms_*.deb'
	[[ $(in_use) == packaged && $(<"$module/parameters/telemetry_access") == perfmon ]]

	touch "$module/in-use"
	run -0 machine sudo dpkg --remove drmtelem-dkms
	[[ $output == *'stays until you reboot'* ]]
}

@test "an upgrade that cannot be unpacked leaves the module in DKMS" {
	rm "root/usr/lib/modules/$release/build"
	machine sudo sh -c 'dpkg --install build/drmtelem-dkms_*.deb'
	head -c -20000 checkout/build/drmtelem-dkms_*.deb >checkout/cut.deb

	run -1 machine sudo dpkg --install cut.deb
	[[ $output == *'Unpacking drmtelem-dkms'* ]]
	[[ $(machine sudo dkms status) == drmtelem/*': added' ]]
}

@test "removal in a chroot or a container leaves the host's module loaded" {
	mkdir root/sys/module/drm_telemetry
	touch root/run/chroot
	machine sudo sh -c 'dpkg --unpack build/drmtelem-dkms_*.deb'
	machine sudo /var/lib/dpkg/info/drmtelem-dkms.prerm remove
	[[ -d root/sys/module/drm_telemetry ]]

	rm -r root/run/chroot "root/usr/lib/modules/$release"
	machine sudo /var/lib/dpkg/info/drmtelem-dkms.prerm remove
	[[ -d root/sys/module/drm_telemetry ]]
}

@test "the packages and make install do not overwrite or remove each other's files" {
	# Without headers DKMS builds nothing, and a module that is loaded has to stay.
	rm "root/usr/lib/modules/$release/build"
	mkdir root/sys/module/drm_telemetry
	machine sudo sh -c 'dpkg --install build/*.deb && ldconfig'
	refuses "the package drmtelem-dkms has installed the module*'sudo apt remove drmtelem-dkms'"
	for target in install uninstall; do
		run -2 machine make "$target" PREFIX=/usr/
		[[ $output == *'the programs in /usr belong to the package drmtelem: use apt'* ]]
	done
	machine make uninstall
	unchanged

	machine sudo dpkg --remove drmtelem-dkms
	install -D /dev/null root/usr/src/drmtelem-0.4.0+20261229120000/dkms.conf
	run -1 machine sudo sh -c 'dpkg --install build/drmtelem-dkms_*.deb'
	[[ $output == *"first run 'sudo make uninstall'"* ]]
}
