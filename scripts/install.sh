# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2034
# What scripts/install and scripts/uninstall share.

# shellcheck source=scripts/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

umask 022

version=$(sed -n 's|^VERSION := ||p' "$top/tools/drmtelem/Makefile")

# Make DESTDIR absolute, because the programs' make runs in another directory. Refuse '/':
# staging deletes usr/src/drmtelem-VERSION, which in the real /usr/src may be somebody's
# checkout.
if [[ ${DESTDIR:-} ]]; then
	DESTDIR=$(realpath -m "$DESTDIR")
	[[ $DESTDIR != / ]] || die "DESTDIR is for staging: leave it out to use this machine itself"
fi

have() {
	command -v "$1" >/dev/null
}

# need_root TARGET
need_root() {
	((EUID == 0)) || die "this needs root: run 'sudo make $1'," \
		"or 'make -C tools/drmtelem $1 PREFIX=DIR' for the programs alone"
}

# owner PATTERN: print the Debian package that has such a file, if there is one.
owner() {
	{ dpkg-query --search "$1" 2>/dev/null || true; } | sed -n '1s/:.*//p'
}

module_package() {
	owner '/usr/src/drmtelem-*/dkms.conf'
}

# Refuse to overwrite or remove the programs of a package.
check_prefix() {
	local prefix package

	prefix=$(realpath -m "${PREFIX:-/usr/local}")
	package=$(owner "${prefix%/}/bin/drmtelem")
	[[ ! $package ]] || die "the programs in $prefix belong to the package $package: use apt"
}

systemd_runs() {
	[[ -d /run/systemd/system ]]
}

# Run dkms as a kernel upgrade will: without our make's variables, and without prompts.
run_dkms() {
	env -i PATH="$PATH" DEBIAN_FRONTEND=noninteractive dkms "$@" </dev/null
}

# quietly COMMAND...: show its output only if it fails.
quietly() {
	local output

	output=$("$@" 2>&1) && return 0
	echo "$output" >&2
	return 1
}

# Print the versions that scripts/install has added to DKMS. They end in a timestamp, which
# distinguishes them from a package's version and from a checkout kept in /usr/src.
dkms_versions() {
	local conf

	for conf in /usr/src/drmtelem-*+*/dkms.conf; do
		[[ ! $conf =~ drmtelem-([0-9.]+\+[0-9]{14})/ ]] || echo "${BASH_REMATCH[1]}"
	done
}

# remove_version VERSION: remove the module from every kernel, from DKMS and from /usr/src.
remove_version() {
	[[ ! $(run_dkms status "drmtelem/$1" 2>/dev/null) ]] ||
		quietly run_dkms remove "drmtelem/$1" --all ||
		die "DKMS could not remove drmtelem/$1"
	rm -r "/usr/src/drmtelem-$1"
}
