# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154
# Create and inspect the fake machine that tests/install/enter runs, in the current directory.
#
# dkms, depmod, the compiler and Debian's headers are real. The scripts in mock/ stand in
# for the running kernel and for apt.

bats_require_minimum_version 1.5.0

top=$(realpath "$BATS_TEST_DIRNAME/../..")

# Create a machine that has Debian 12's dkms, runs Linux $release and has its headers.
new_machine() {
	local dir

	mkdir -p root/{boot,checkout,dev,proc,root,run,sys/module,tmp,var/{lib/{dkms,dpkg},cache}} \
		root/usr/{local/lib,src,lib/modules} root/etc/ssl "root$stock" shared checkout \
		layers/1-mock/{bin,sbin,lib/modules,src}
	for dir in bin sbin lib lib64; do ln -s "usr/$dir" root; done
	cp -RP /etc/{alternatives,ld.so.conf*} root/etc
	cp /etc/ssl/openssl.cnf root/etc/ssl
	echo ID=debian >root/etc/os-release
	touch root/etc/debian_version root/var/lib/dpkg/status keys
	ln -s "$stock" shared

	cp "$top"/tests/install/mock/{uname,apt-*} layers/1-mock/bin
	cp "$top"/tests/install/mock/{modprobe,rmmod} layers/1-mock/sbin
	use_dkms bookworm
	add_kernel "$release"
	boot "$release"

	(cd "$top" && cp -a --parents Makefile LICENSES Documentation/drmtelem drivers include \
		module scripts tools "$OLDPWD/checkout")
	machine /sbin/ldconfig
}

machine() {
	"$top/tests/install/enter" "$PWD" "$@"
}

# Run a command on the machine as uid 1000, with no capabilities.
as_user() {
	machine unshare --map-user 1000 --map-group 1000 "$@"
}

# use_dkms bookworm|trixie
use_dkms() {
	rm -rf root/etc/{dkms,kernel}
	cp -r "$dkms/$1"/etc/{dkms,kernel} root/etc
	ln -sfn "$dkms/$1/usr" layers/2-dkms
}

# hide PATH: remove a file from the machine's /usr, with an overlayfs whiteout.
hide() {
	rm -f "layers/1-mock/$1"
	mknod "layers/1-mock/$1" c 0 0
}

# add_kernel RELEASE [SED-SCRIPT]: install a kernel with Debian's headers. With SED-SCRIPT,
# its headers are only a .config: Debian's, edited by that script.
add_kernel() {
	local modules=root/usr/lib/modules/$1

	mkdir -p "$modules/kernel"
	cp "$(find "$stock/lib/modules" -name drm.ko)" "$modules/kernel"
	touch "$modules"/modules.{order,builtin,builtin.modinfo}
	depmod -b root "$1"
	if (($# == 1)); then
		ln -s "$headers" "$modules/build"
		ln -s "${headers%-*}-common" "$modules/source"
	else
		mkdir -p "$modules/build/include"
		sed "$2" "$headers/.config" >"$modules/build/.config"
	fi
}

boot() {
	echo "$1" >root/run/release
	rm -rf root/sys/module/drm_telemetry
}

# small_module TEXT [C]: give the checkout a module that is quick to build, with TEXT
# as its description.
small_module() {
	rm -rf checkout/module
	mkdir checkout/module
	cp "$top/module/dkms.conf" checkout/module
	# shellcheck disable=SC2016
	printf 'source:\n\tinstall -Dm644 -t $(O) Kbuild *.c\n' >checkout/module/Makefile
	echo 'obj-m := drm_telemetry.o' >checkout/module/Kbuild
	cat >checkout/module/drm_telemetry.c <<-EOF
		#define INFO(name, text) static const char name[] \\
			__attribute__((used, section(".modinfo"), aligned(1))) = #name "=" text
		INFO(license, "GPL");
		INFO(description, "$1");
		${2:-}
	EOF
}

# The description of the module that is loaded
in_use() {
	sed -n 's/^description: *//p' root/sys/module/drm_telemetry/modinfo
}

# module_of RELEASE: the description of the module that this kernel would load
module_of() {
	modinfo -b root -k "$1" -F description drm_telemetry
}

# List every file with its checksum, every symlink, and every directory named after this
# project. DKMS's signing key is left out: other modules use it too, so uninstall keeps it.
snapshot() {
	find root \( -path root/run -o -path root/root -o -path root/var/cache -o -name 'mok.*' \) \
		-prune -o -type f -exec md5sum {} + -o \( -type l -o -name '*drm*tel*' \) -print | sort
}

remember() {
	snapshot >before
}

unchanged() {
	snapshot | diff before -
}

# Arguments for a quick make: setup_file has already compiled the programs in /root/build.
quick=(CFLAGS=-O0 RST2MAN=absent O=/root/build)

# make_install STATUS: run 'make install' and expect STATUS. Set $said to its output,
# without make's own error lines.
make_install() {
	run "-$1" machine make -s install "${quick[@]}"
	said=$(grep -v '^make: \*\*\*' <<<"$output")
}

# refuses PATTERN: 'make install' must fail with one line that matches, and change nothing.
refuses() {
	remember
	make_install 2
	# shellcheck disable=SC2053
	[[ $said == "install: "$1 && $said != *$'\n'* && ! -e root/run/apt-get.log ]] || return
	unchanged
}
