#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# 'make series' on a user's own kernel tree. The tree used here holds only the top Makefile and
# the files that the patches edit.

bats_require_minimum_version 1.5.0

top=$BATS_TEST_DIRNAME/../..
export GIT_CONFIG_GLOBAL=/dev/null GIT_{AUTHOR,COMMITTER}_{NAME=user,EMAIL=user@localhost}

# own_tree [KERNEL]: create that tree as a git repository in $tree, whose path contains a space.
# KERNEL defaults to the kernel under test.
own_tree() {
	local source

	# shellcheck disable=SC2016
	source=$(KERNEL=${1:-${KERNEL:-}} bash -c '. "$0"; select_kernel; echo "$source"' \
		"$top/scripts/lib.sh")
	tree="$BATS_TEST_TMPDIR/my linux${1:-}"
	mkdir "$tree"
	{ echo Makefile; sed -n 's|^--- a/||p' "$top"/patches/{*.patch,*/*.diff}; } | sort -u |
		tar -C "$source" --ignore-failed-read -cT - 2>/dev/null | tar -xC "$tree"
	git -C "$tree" init -q
	commit
}

commit() {
	git -C "$tree" add -A
	git -C "$tree" commit -qm vendor
}

series() {
	out=$BATS_TEST_TMPDIR/series
	env -u MAKEFLAGS -u KERNEL -u SKIP make -sC "$top" series KERNEL_SRC="$tree" SERIES_DIR="$out" "$@"
}

listing() {
	find "$tree" -printf '%p %s %T@ %C@\n'
}

@test "a user's tree is only read, and git am applies the series to it, and the fixes" {
	local kernels=(6.12 7.3) kernel before patches fix

	[[ ! ${KERNEL:-}${KERNEL_SRC:-} ]] || kernels=('')
	for kernel in "${kernels[@]}"; do
		own_tree "$kernel"
		before=$(listing)
		series
		[[ $(listing) == "$before" ]]

		# For the second kernel, the patches have other file names, and must replace the
		# first set.
		patches=("$out"/*.patch)
		for fix in "$out"/fixes/*.patch; do
			git -C "$tree" apply --check "$fix"
			grep -q '^Subject: \[PATCH\] ' "$fix"
			grep -qE '^Fixes: [0-9a-f]{12} \(".*"\)$' "$fix"
			run -1 grep drm_telemetry "$fix"
		done
		git -C "$tree" am -q "${patches[@]}" "$out"/fixes/*.patch
		cmp "$tree/include/drm/drm_telemetry.h" "$top/include/drm/drm_telemetry.h"
		grep -q panthor_telemetry "$tree/drivers/gpu/drm/panthor/panthor_drv.c"
		grep -q "^Subject: \[PATCH 0/${#patches[@]}\] " "$out/cover-letter.txt"

		# The Kconfig prompt must appear in the patch that first calls the code, and
		# only the first patch may add our entry to MAINTAINERS.
		[[ $(grep -l '^+.bool "Report GPU load' "${patches[@]}") == \
			"$(grep -l '^+.ret = drm_telemetry_init()' "${patches[@]}")" ]]
		[[ $(grep -l '^+F:.*telemetry' "${patches[@]}") == "${patches[0]}" ]]
	done

	run -2 series
	[[ $output == *'has the series already'* ]]
}

@test "a driver's patch that does not apply is named, and SKIP leaves it out" {
	own_tree
	sed -i 's/devm_devfreq_add_device/vendor_add_devfreq/' "$tree/drivers/gpu/drm/msm/"*devfreq.c
	rm -r "$tree/drivers/gpu/drm/v3d"
	commit

	run -2 series
	[[ $output == *"patch 'v3d-reset' "*"SKIP='v3d-reset'"* ]]
	run -2 series SKIP=v3d-reset
	[[ $output == *"patch 'msm' (drm/msm: "*"SKIP='v3d-reset msm'"* ]]

	series SKIP='msm v3d-reset v3d'
	[[ ! -e $out/fixes/v3d-reset.patch ]]
	git -C "$tree" am -q "$out"/*.patch
	grep -rq drm_telemetry "$tree/drivers/gpu/drm/lima"
	run -1 grep -rq drm_telemetry "$tree/drivers/gpu/drm/msm"
}

@test "the optional patches that share files do not need each other" {
	local skip

	own_tree
	for skip in kunit sim 'kunit sim' "$(sed -n 's/ optional$//p' "$top/patches/series" | xargs)"; do
		series SKIP="$skip"
	done
	git -C "$tree" am -q "$out"/*.patch
	[[ ! -e $tree/drivers/gpu/drm/telemetry_sim ]]
}

@test "the core's patches cannot be left out, and a directory that is no kernel is refused" {
	own_tree
	run -2 series SKIP=core
	[[ $output == *"cannot skip 'core': SKIP takes "*panthor* ]]

	sed -i /drm_panic_register/d "$tree/drivers/gpu/drm/drm_drv.c"
	run -2 series
	[[ $output == *"patch 'api' "*'cannot be left out'* ]]

	run -2 series KERNEL_SRC="$tree/drivers"
	[[ $output == *'is not the top of a Linux source tree'* ]]
}
