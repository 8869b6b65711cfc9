# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154
# Create and inspect the fake machine that tests/install/enter runs, in the current directory.
#
# dkms, depmod, the compiler and Debian's headers are real. The scripts in mock/ stand in
# for the running kernel, for systemd and for apt-get.

bats_require_minimum_version 1.5.0

load ../manual

top=$(realpath "$BATS_TEST_DIRNAME/../..")

# For setup_file: create the machine that each test gets a copy of, and enter its directory.
prepare_machine() {
	PATH+=:/usr/sbin:/sbin
	headers=$("$top/scripts/stock-headers" 6.12)
	dkms=$("$top/tests/install/fetch-dkms")
	prometheus=$("$top/scripts/fetch-prometheus")
	export headers dkms prometheus stock=${headers%/usr/src/*} release=${headers##*/linux-headers-}

	mkdir "$BATS_FILE_TMPDIR/new"
	cd "$BATS_FILE_TMPDIR/new" || return
	new_machine
}

copy_machine() {
	cd "$BATS_TEST_TMPDIR" || return
	cp -a "$BATS_FILE_TMPDIR/new/." .
}

# Create a machine that has Debian 12's dkms, runs Linux $release and has its headers.
new_machine() {
	local dir

	mkdir -p root/{boot,checkout,dev,proc,root,run,sys/module,tmp,var/{lib/{dkms,dpkg},cache}} \
		root/usr/{local/lib,src,lib/modules} root/etc/ssl "root$stock" "root$prometheus" \
		shared checkout layers/1-mock/{bin,sbin,lib/modules,src}
	for dir in bin sbin lib lib64; do ln -s "usr/$dir" root; done
	cp -RP /etc/{alternatives,ld.so.conf*} root/etc
	cp /etc/ssl/openssl.cnf root/etc/ssl
	echo ID=debian >root/etc/os-release
	touch root/etc/debian_version root/var/lib/dpkg/status keys
	ln -s "$stock" "$prometheus" shared

	cp "$top"/tests/install/mock/{uname,apt-*,ischroot,sudo} layers/1-mock/bin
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

# add_dpkg PACKAGE.deb...: let apt and dpkg install these on the machine, and start its systemd.
# One made-up package stands for dkms and for everything that the host has installed.
add_dpkg() {
	local db=root/var/lib/dpkg package dir

	mkdir -p work $db/{info,updates} root/{etc/apt/{apt.conf,preferences,sources.list}.d,run/systemd/system} \
		root/var/{log/apt,{lib/apt/lists,cache/apt/archives}/partial} root/usr/local/bin
	cp /etc/{passwd,group} root/etc
	echo 'APT::Get::Assume-Yes "1"; APT::Install-Recommends "0"; APT::Sandbox::User "root";
		DPkg::Path "/usr/local/bin:/usr/sbin:/usr/bin"; Dpkg::Use-Pty "0";
		DPkg::Options:: "--force-unsafe-io";' >root/etc/apt/apt.conf
	cp "$top/tests/install/mock/systemctl" root/usr/local/bin
	mkdir -p layers/1-mock/share/debconf
	hide share/debconf/confmodule
	hide sbin/policy-rc.d

	# shellcheck disable=SC2016
	cat >$db/status <<-EOF
		Package: host
		Status: install ok installed
		Version: 1
		Architecture: amd64
		Maintainer: none
		Description: the host's files
		Provides: $(dpkg-query -Wf '${Package} (= ${Version}), ' 'lib[cjmnpt]*' kmod 'pkg*' |
			sed 's/[^ ]* (= ), //g')dkms (= 3.0.10)
	EOF
	# That package owns the host's directories, so that dpkg leaves them. They are created here,
	# because only the real root could copy them up from the host's /usr.
	for package; do dpkg-deb --fsys-tarfile "$package" | tar -t; done | sort -u |
		while read -r dir; do
			[[ ! -d /$dir || $dir == *drmtelem* ]] || { mkdir -p "root/$dir"; echo "/${dir#./}"; }
		done | sed 's,^/$,/.,; s,/$,,' >$db/info/host.list
	mkdir -p root/usr/lib/systemd/system
}

# follow PAGE TEXT: run the line of the documentation that contains TEXT.
follow() {
	local line

	line=$(example_line "$@") && machine sh -c "$line"
}

# The manual's configuration for Prometheus must load each of our rules, once.
loads_alerts() {
	example drmtelem-serve.rst scrape_configs >root/root/prometheus.yml
	run -0 machine "$prometheus/promtool" check config /root/prometheus.yml
	[[ $output == *' 1 rule files found'*" $(rule_names | wc -l) rules found"* ]]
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
# So are the logs and the records of apt and dpkg.
snapshot() {
	find root -regextype egrep \
		-regex 'root/(run|root|var/(cache|log|lib/(apt|dpkg)))|.*/mok[.][a-z]+' \
		-prune -o -type f -exec md5sum {} + -o \( -type l -o -name '*drm*tel*' \) -print | sort
}

remember() {
	snapshot >before
}

unchanged() {
	snapshot | diff before -
}

# Arguments for a make that has nothing to compile, after add_programs
quick=(RST2MAN=absent O=/root/build)

# Build the programs in /root/build, from the object files of the host's own build.
add_programs() {
	local objects=root/root/build/obj/drmtelem

	machine make -s -C tools/drmtelem "${quick[@]}" /root/build/obj/drmtelem/flags
	tar -C "$top/build/obj/drmtelem" --exclude flags --exclude '*.d' -c . | tar -C $objects -x
	find $objects -type f -exec touch -r $objects/flags {} +
	machine make -s -C tools/drmtelem "${quick[@]}"
}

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
