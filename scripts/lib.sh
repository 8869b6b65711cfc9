# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2034
# Sourced by the scripts: the paths of the checkout and the cache, the choice of kernel, and
# functions that build the programs.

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

# Run make without inheriting MAKEFLAGS from the make that started this script.
submake() {
	env -u MAKEFLAGS -u MFLAGS -u MAKELEVEL make --no-print-directory "$@"
}

# From KERNEL and KERNEL_SRC, set
#   kernel  6.12 or 7.3, which selects the diffs in patches/ and the configuration
#   source  the unpatched tree, which is never written to
#   work    the cache directory for everything that is built from that tree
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

# List the files that the patch series adds to the kernel. Each has the same path in this
# checkout as in a kernel tree.
kernel_files() {
	(cd "$top" && find drivers include Documentation/{netlink,gpu,ABI} -type f \
		! -name '*~' ! -name '.*.sw?' ! -name '*.orig' ! -name '*.bak' | LC_ALL=C sort)
}

# make_programs MAKE ARG...: run make under the build lock, and set $bin to the directory of
# the programs.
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
