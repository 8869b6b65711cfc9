#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2154,SC2016,SC2030,SC2031
# Test the top-level 'make install' and 'make uninstall' on the fake machine of ./enter.

load machine

setup_file() {
	prepare_machine
	add_programs
}

setup() {
	copy_machine
}

# new_kernel RELEASE [SED-SCRIPT]: add a kernel and run DKMS's hook, as its package would.
new_kernel() {
	add_kernel "$@"
	machine env PATH=/usr/sbin:/usr/bin /etc/kernel/postinst.d/dkms "$1"
}

patched='$a CONFIG_DRM_TELEMETRY=y'

# This is the only test here that sees the last commit, rather than the working tree.
@test "in a clone, the README's install gives programs and a signed module that read a GPU's load" {
	rm -rf checkout
	git clone -q --depth 1 "file://$top" checkout
	remember
	# The checkout is read-only, which proves that root writes no file in it.
	line=$(example_line README.md 'make install')
	machine env CFLAGS=-O0 RST2MAN=absent sh -c "umask 077; $line"

	as_user drmtelem top --help
	[[ ! $(find root/usr/{local,src,lib/modules} ! -perm -o=r) ]]
	machine /sbin/ldconfig -p | grep 'libdrmtelem.so.0 .* /usr/local/lib/'
	machine /sbin/dkms status | grep -x "drmtelem/.*, $release, x86_64: installed"
	grep '^signer: *DKMS' root/sys/module/drm_telemetry/modinfo
	grep -E 'install --no-remove .*\<dkms\>.* libnl-3-dev' root/run/apt-get.log
	loads_alerts

	run -0 --separate-stderr "$top/tests/vm/run" --stock --kernel 6.12 --one-thread \
		--only-drmtelem -- "$top/tests/install/main-job" "$PWD/root"
	jq -se 'map(.load_percent) | length == 8 and .[3] == 100 and .[7] == 0' <<<"$output"

	machine systemctl enable drmtelem
	machine make uninstall
	unchanged
	machine make uninstall
}

# upgrades bookworm|trixie
upgrades() {
	use_dkms "$1"
	remember
	small_module first
	make_install 0
	[[ $(in_use) == first ]]

	echo perfmon >root/sys/module/drm_telemetry/parameters/telemetry_access
	small_module second
	make_install 0
	[[ $(in_use) == second && $(module_of "$release") == second ]]
	[[ $(<root/sys/module/drm_telemetry/parameters/telemetry_access) == perfmon ]]
	run -0 --separate-stderr machine /sbin/dkms status
	[[ ${#lines[@]} == 1 && $output == *': installed' ]]

	new_kernel 6.99.0-1-amd64
	[[ $(module_of 6.99.0-1-amd64) == second ]]
	new_kernel 6.99.0-patched "$patched"
	run ! module_of 6.99.0-patched
	new_kernel 5.10.0-1-amd64 ''
	run ! module_of 5.10.0-1-amd64
	new_kernel 7.30.0-1-amd64 ''
	run ! module_of 7.30.0-1-amd64

	machine make uninstall
	run ! module_of 6.99.0-1-amd64
	rm -r root/usr/lib/modules/{6.99,5.10,7.30}.0-*
	unchanged
}

@test "an upgrade takes over, and a new kernel gets the module or is skipped: Debian 12's dkms" {
	upgrades bookworm
}

@test "an upgrade takes over, and a new kernel gets the module or is skipped: Debian 13's dkms" {
	upgrades trixie
}

@test "an upgrade that does not build changes nothing, and a module in use is reported" {
	small_module first
	make_install 0
	remember
	small_module second '#error this one is broken'
	make_install 2
	[[ $said == *'this one is broken'*'nothing was changed' ]]
	unchanged

	touch root/sys/module/drm_telemetry/in-use
	run -2 machine make -s uninstall
	[[ $output == *'stays until you reboot'*'in use'* ]]
	run ! module_of "$release"
}

@test "a kernel with the family gets the programs alone, and the other kernels the module" {
	small_module other
	add_kernel 6.99.0-patched "$patched"
	boot 6.99.0-patched
	make_install 0
	[[ $said == *'built in, and needs no module'* && ! -e root/sys/module/drm_telemetry ]]
	machine drmtelem --version
	run ! module_of 6.99.0-patched
	[[ $(module_of "$release") == other ]]
}

@test "a kernel with the family needs neither headers nor dkms" {
	hide sbin/dkms
	boot 6.99.0-patched
	install -D /dev/null root/sys/module/drm/parameters/telemetry_access
	make_install 0
	machine drmtelem --version
	run -1 grep -w dkms root/run/apt-get.log
	machine make uninstall
	[[ ! -e root/usr/local/bin/drmtelem ]]
}

@test "with DESTDIR, any user stages the programs and the module's source, and nothing else" {
	boot 5.10.0-1-amd64
	remember
	as_user make install "${quick[@]}" DESTDIR='/root/stage dir' PREFIX=/usr
	unchanged
	[[ ! -e root/run/apt-get.log && -x 'root/root/stage dir/usr/bin/drmtelem' ]]
	version=$('root/root/stage dir/usr/bin/drmtelem' --version)
	cd "root/root/stage dir/usr/src/drmtelem-${version##* }"
	grep -x "PACKAGE_VERSION=${version##* }" dkms.conf
	[[ -f Kbuild && ! $(find . -type l) ]]

	cd "$BATS_TEST_TMPDIR"
	as_user make uninstall DESTDIR='/root/stage dir' PREFIX=/usr
	[[ ! $(find 'root/root/stage dir' ! -type d) ]]
}

@test "a user who is not root is told to use sudo" {
	for target in install uninstall; do
		run -2 as_user make -s "$target"
		[[ ${#lines[@]} == 2 && ${lines[0]} == *"run 'sudo make $target'"* ]]
	done
}

@test "a release before 6.1 is refused, and no later one" {
	for old in 4.19.0-27-amd64 5.15.0-130-generic 6.0.12; do
		boot "$old"
		refuses "Linux $old is too old*boot 6.1 or later"
	done
	for new in 6.1.0-40-amd64 6.10.3 7.0.0-rc1 10.0.1; do
		boot "$new"
		refuses "the headers of Linux $new are missing*"
	done
}

@test "missing headers get the names of the packages that the mirror has" {
	printf 'linux-headers-%s\n' {6.1.0-40-,6.12.48+deb13-,}amd64 current-rockchip64 >root/run/offered
	for kernel in 6.1.0-40-amd64 6.12.48+deb13-amd64; do
		boot "$kernel"
		refuses "*missing: run 'sudo apt install linux-headers-$kernel linux-headers-amd64'"
	done
	boot 6.12.9-current-rockchip64
	refuses "*missing: run 'sudo apt install linux-headers-current-rockchip64', and boot *"
	boot 6.12.9-mine
	refuses '*missing: install them; *linux-headers-6.12.9-mine'
}

@test "a kernel that the module cannot be built for is refused, with the cause" {
	add_kernel 6.99.0-small /^CONFIG_DRM=/d
	boot 6.99.0-small
	refuses '*built without CONFIG_DRM: boot a kernel that has it'

	add_kernel 6.99.0-rt '$a CONFIG_PREEMPT_RT=y'
	boot 6.99.0-rt
	refuses '*cannot run with CONFIG_PREEMPT_RT: boot a kernel without it*'

	add_kernel 6.2.0-1 ''
	install -D /dev/null root/usr/lib/modules/6.2.0-1/source/include/linux/kernel.h
	boot 6.2.0-1
	refuses '*too old*no linux/cleanup.h: boot*'
}

@test "without apt, missing packages are named" {
	hide bin/apt-get
	hide sbin/dkms
	refuses 'first install what Debian calls dkms'
	hide bin/pkg-config
	refuses 'first install what Debian calls dkms pkgconf libnl-3-dev libjson-c-dev'
}

@test "under Secure Boot the first line says how to enrol the key, until the kernel trusts it" {
	mkdir -p root/sys/{firmware/efi,kernel/security}
	echo 'none [integrity] confidentiality' >root/sys/kernel/security/lockdown
	small_module signed
	make_install 0
	[[ ${lines[0]} == *"Secure Boot"*"'sudo mokutil --import /var/lib/dkms/mok.pub', reboot"* ]]
	[[ -f root/var/lib/dkms/mok.pub && ! -e root/sys/module/drm_telemetry ]]
	grep -w mokutil root/run/apt-get.log

	id=$(openssl x509 -inform DER -in root/var/lib/dkms/mok.pub -noout -text |
		sed -n '/Subject Key Identifier/{n; s/[ :]//g; p}')
	echo "0a1b2c3d I------     1 perm 1f010000     0     0 asymmetri DKMS module signing key:" \
		"${id,,}: X509.rsa ${id: -8} []" >keys
	# To save a build, make the install stop at the check that follows the key's.
	hide bin/apt-get
	hide sbin/dkms
	rm root/run/apt-get.log
	refuses 'first install what Debian calls dkms'
}

@test "a kernel that enforces signatures without UEFI is refused" {
	install -D <(echo Y) root/sys/module/module/parameters/sig_enforce
	refuses '*only signed modules*mok_signing_key*/etc/dkms/framework.conf'
}
