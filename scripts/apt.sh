# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154
# Fetch packages into the cache without installing them. Source this after lib.sh.
#
# These functions keep their own apt package lists in the cache. So they need no root, leave
# the system's apt state alone, and work even if that state is out of date.

# The architecture to fetch packages for, in addition to the host's amd64
arch=amd64

apt_get() {
	apt-get -c "$lists/apt.conf" "$@"
}

apt_cache() {
	apt-cache -c "$lists/apt.conf" "$@"
}

# open_lists NAME [SOURCE...]: lock and update the package lists called NAME, and make
# apt_get and apt_cache use them. Each SOURCE is a line of a sources.list. The default is
# the host's own sources.
open_lists() {
	lists=$cache/apt/$1-$arch
	mkdir -p "$lists/lists/partial"
	exec 8>"$lists/lock"
	flock 8

	cat >"$lists/apt.conf" <<-EOF
		#clear APT::Architectures;
		#clear APT::Default-Release;
		#clear APT::Update::Pre-Invoke;
		#clear APT::Update::Post-Invoke;
		#clear APT::Update::Post-Invoke-Success;
		APT::Architectures { "amd64"; "$arch"; };
		APT::Cmd::Pattern-Only "true";
		APT::Sandbox::User "$(id -un)";
		Acquire::Languages "none";
		Dir::State::lists "$lists/lists";
		Dir::State::status "/dev/null";
		Dir::Cache "$lists";
		Dir::Cache::pkgcache "pkgcache.bin";
	EOF
	if (($# > 1)); then
		printf '%s\n' "${@:2}" >"$lists/sources.list"
		echo "Dir::Etc { sourcelist \"$lists/sources.list\"; sourceparts \"-\"; };" \
			>>"$lists/apt.conf"
	fi
	apt_get -qq update >&2 || say "some package lists are out of date; trying with them"
}

# Release the lock, so that other processes can update the lists.
close_lists() {
	exec 8>&-
}

use_host_sources() {
	command -v apt-get >/dev/null ||
		die "this needs apt-get, to fetch Debian's or Ubuntu's packages"
	open_lists host
}

# open_debian NAME SUITE...: switch to these Debian suites, on the mirrors that the host
# uses. Call use_host_sources first. Fails if the host has no Debian mirror. With
# source_type=deb-src, the lists are those of source packages.
open_debian() {
	local keys=/usr/share/keyrings/debian-archive-keyring.gpg main security suite sources=()
	local start="${source_type:-deb} [signed-by=$keys]"

	main=$(mirror Debian)
	security=$(mirror Debian-Security)
	[[ $main ]] || return 1
	for suite in "${@:2}"; do
		if [[ $suite == *-security ]]; then
			sources+=("$start ${security:-${main%/}-security} $suite main")
		else
			sources+=("$start $main $suite main")
		fi
	done
	open_lists "$1" "${sources[@]}"
}

# mirror LABEL: print the URL of the first source that has this label.
mirror() {
	# shellcheck disable=SC2016
	apt_get indextargets --format '$(REPO_URI)' "Label: $1" | sed -n 1p
}

# The suites that have the kernels we test on
use_debian_suites() {
	open_debian debian bookworm trixie trixie-backports
}

use_all_debian_suites() {
	open_debian debian-all {bookworm,trixie}{,-updates,-security,-backports} \
		testing unstable experimental
}

# offered PACKAGE...: print the names of the PACKAGEs that the current lists have.
offered() {
	{ apt_cache show --no-all-versions "$@" 2>/dev/null || true; } | sed -n 's/^Package: //p'
}

# unpack DIR PACKAGE...: download the packages and extract their files into DIR.
unpack() {
	local debs=$1/.debs

	mkdir -p "$debs"
	(cd "$debs" && apt_get -qq download "${@:2}") >&2 || die "cannot download ${*:2}"
	printf '%s\0' "$debs"/*.deb | xargs -0 -I '{}' dpkg-deb -x '{}' "$1" ||
		die "cannot unpack ${*:2}"
	rm -r "$debs"
}

# begin_fetch DIR: return 1 if DIR already exists. Otherwise take a lock, so that only one
# process fetches it, and create $tmp. The caller fills $tmp and renames it to DIR.
begin_fetch() {
	[[ ! -d $1 ]] || return 1
	mkdir -p "${1%/*}" || exit
	exec 9>"$1.lock"
	flock 9
	[[ ! -d $1 ]] || return 1
	tmp=$(mktemp -d "$1.XXXXXX") || exit
	chmod 755 "$tmp"
	trap 'rm -rf "$tmp"' EXIT
}
