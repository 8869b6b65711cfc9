# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154
# Images for the VM: a kernel and its lib/modules/RELEASE. Read after lib.sh.
#
# An image is named for what went into it and never changes, so clones can share
# the cache, and a build never disturbs a VM.

# The module for kernels without the family, and the modules that test it
module_dirs=(module tests/stock/modules)

modules_hash() {
	cd "$top" || return
	{
		kernel_files | grep -v ^Documentation/
		find "${module_dirs[@]}" tests/modules scripts/images.sh -type f
	} | LC_ALL=C sort | xargs sha256sum | sha256sum | cut -c1-16
}

# add_modules BASE HEADERS IMAGE [MAKE ARG...]: make IMAGE, which is BASE with those
# modules. The objects stay in the checkout, so that the next build is a short one.
add_modules() {
	# W=1 would also run kernel-doc, which needs Perl or Python.
	local base=$1 headers=$2 image=$3 strict=(W=1 KCFLAGS=-Werror cmd_checkdoc=)
	local new=$tmp/with-modules releases=("$1"/lib/modules/*) release objects dir

	release=${releases[0]##*/}
	objects=$top/build/modules/$release-$(sha256sum <<<"$headers" | cut -c1-8)
	# No test has seen Ubuntu's headers, and a warning in them should stop nobody.
	[[ $release != *-generic ]] || strict=()

	say "building the modules for Linux $release"
	mkdir -p "$new" "$objects"
	cp -al "$base"/{vmlinu[xz],lib} "$new"
	mkdir -p "$new/lib/modules/$release/updates"
	for dir in "${module_dirs[@]}"; do
		rm -f "$objects/${dir##*/}"/*.ko
		submake -s -C "$top/$dir" -j"$(nproc)" KDIR="$headers" O="$objects/${dir##*/}" \
			"${strict[@]}" "${@:4}"
		cp "$objects/${dir##*/}"/*.ko "$new/lib/modules/$release/updates"
	done
	depmod -b "$new" "$release"
	mv "$new" "$image"
}

# prune_images DIR: keep those used in the last four hours, and four more.
prune_images() {
	find "$1" -mindepth 1 -maxdepth 1 -mmin +240 -printf '%T@ %p\0' | sort -zrn |
		sed -z '1,4d; s/^[^ ]* //' | xargs -0r rm -rf
}

# lock_build DIR: become the only build in DIR, and make $tmp there.
lock_build() {
	exec 9>"$1/lock"
	flock -n 9 || { say "waiting for another build in $1"; flock 9; }
	tmp=$(mktemp -d "$1/tmp.XXXXXX")
	trap 'rm -rf "$tmp"' EXIT
}
