# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2034
# What the scripts share: where things are, and which kernel is meant.

set -euo pipefail
shopt -s inherit_errexit nullglob

top=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${DRMTELEM_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/drmtelem}
# A user's PATH may lack depmod and modprobe.
PATH=$PATH:/usr/sbin:/sbin

say() {
	printf '%s: %s\n' "${0##*/}" "$*" >&2
}

die() {
	say "$@"
	exit 1
}

[[ $top$cache != *[[:space:]]* ]] ||
	die "make cannot build in a path with a space: move the checkout, or set DRMTELEM_CACHE"

# Run a make of our own, whatever flags and variables the calling one was given.
submake() {
	env -u MAKEFLAGS -u MFLAGS -u MAKELEVEL make --no-print-directory "$@"
}

# From KERNEL and KERNEL_SRC, set
#   kernel  the release whose diffs and configuration apply
#   source  the unpatched tree, which is never written to
#   work    the directory in the cache for what is made from it
select_kernel() {
	kernel=${KERNEL:-6.12}
	source=$cache/$kernel/orig
	work=$cache/$kernel

	if [[ ${KERNEL_SRC:-} ]]; then
		[[ -f $KERNEL_SRC/drivers/gpu/drm/drm_drv.c ]] ||
			die "KERNEL_SRC=$KERNEL_SRC is not the top of a Linux source tree"
		source=$(realpath "$KERNEL_SRC")
		work=$cache/src-$(sha256sum <<<"$source" | cut -c1-12)
		if [[ ! ${KERNEL:-} ]] && ! grep -q '^VERSION = [0-6]$' "$source/Makefile"; then
			kernel=7.3
		fi
	fi

	[[ $kernel == 6.12 || $kernel == 7.3 ]] || die "no kernel '$kernel': use 6.12 or 7.3"
	[[ -d $source ]] || "$top/scripts/fetch-kernel" "$kernel" "$source"
}

# The files of ours that belong in a kernel tree, at the same paths
kernel_files() {
	(cd "$top" && find drivers include Documentation/{netlink,gpu,ABI} -type f \
		! -name '*~' ! -name '.*.sw?' ! -name '*.orig' ! -name '*.bak' | LC_ALL=C sort)
}

# make_programs MAKE ARG...: run a make for the programs, and set bin to where they are.
make_programs() {
	bin=$top/build${SANITIZE:+/sanitize}/bin
	mkdir -p "$top/build"
	flock "$top/build/lock" env -u MAKEFLAGS make -s -j"$(nproc)" V=1 "$@" >&2
}

build_programs() {
	make_programs -C "$top" programs
}

build_drmtelem() {
	local out=$top/build${SANITIZE:+/sanitize}

	make_programs -C "$top/tools/drmtelem" O="$out" WERROR=1 "$out/bin/drmtelem"
}
