# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154
# Make the images that the VM boots. An image is a directory that holds a kernel and its
# lib/modules/RELEASE. Source this after lib.sh.
#
# An image is named by a hash of its inputs and never changes. So several checkouts can
# share the cache, and a build never disturbs a running VM.

# drm_telemetry.ko, for kernels without the patch series, and the modules that test it
module_dirs=(module tests/stock/modules)

modules_hash() {
	cd "$top" || return
	{
		kernel_files | grep -v ^Documentation/
		find "${module_dirs[@]}" tests/modules scripts/images.sh -type f
	} | LC_ALL=C sort | xargs sha256sum | sha256sum | cut -c1-16
}

# add_modules BASE HEADERS IMAGE [MAKE ARG...]: create IMAGE from the image BASE and the
# modules in $module_dirs, built against HEADERS. The object files stay in the checkout's
# build/, so that the next build is incremental.
add_modules() {
	# W=1 would also run kernel-doc, which needs Perl or Python.
	local base=$1 headers=$2 image=$3 strict=(W=1 KCFLAGS=-Werror cmd_checkdoc=)
	local new=$tmp/with-modules releases=("$1"/lib/modules/*) release objects dir

	release=${releases[0]##*/}
	objects=$top/build/modules/$release-$(sha256sum <<<"$headers" | cut -c1-8)
	# Ubuntu's headers are untested, so do not let a warning in them fail the build.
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

# prune_images DIR: delete old images. Keep all that were used in the last four hours, and
# the four most recently used of the others.
prune_images() {
	find "$1" -mindepth 1 -maxdepth 1 -mmin +240 -printf '%T@ %p\0' | sort -zrn |
		sed -z '1,4d; s/^[^ ]* //' | xargs -0r rm -rf
}

# lock_build DIR: take DIR's build lock, and create $tmp in DIR. $tmp is removed at exit.
lock_build() {
	exec 9>"$1/lock"
	flock -n 9 || { say "waiting for another build in $1"; flock 9; }
	tmp=$(mktemp -d "$1/tmp.XXXXXX")
	trap 'rm -rf "$tmp"' EXIT
}
