# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2016
# Memory regions, from the GEM count and from the real qxl driver.

load helpers

teardown() {
	sim_teardown
	# qxl leaves its interrupt handler behind, which a distribution's kernel can still call.
	[[ $MODULE || ! -d /sys/module/qxl ]] || rmmod qxl
}

# bats test_tags=module,short
@test "a shared buffer is counted once, by the device that exports it" {
	sim_add exporter
	sim_add importer
	look='drmtelem get --fields regions.memory.used_bytes --no-header'

	run -0 drm-client open "/dev/dri/$(sim_card exporter)" dumb 3145728 \
		import "/dev/dri/$(sim_card importer)" run "$look" free dumb 8192 run "$look"
	check '. == [3145728, 0, 3145728, 8192]'

	run -0 sh -c "$look"
	check '. == [0, 0]'
}

# When testing drm_telemetry.ko, teardown leaves qxl loaded, so this test must run last.
# bats test_tags=module
@test "qxl reports what TTM's own debugfs does, and VRAM rises by a buffer's size" {
	# Debian's kernel would draw its console on qxl, and its buffers would disturb the
	# figures.
	if [[ ${STOCK:-} ]]; then
		modprobe drm_kms_helper
		echo 0 >/sys/module/drm_kms_helper/parameters/fbdev_emulation
	fi
	modprobe qxl
	cards=(/sys/bus/pci/drivers/qxl/*/drm/card*)
	card=${cards[0]##*/}
	debugfs=/sys/kernel/debug/dri/${card#card}
	# TTM gives the size in pages, and the usage in bytes.
	look="drmtelem get --json -d qxl; sed -nE 's/^ *(size|usage): //p' \
		$debugfs/qxl_mem_mm $debugfs/qxl_surf_mm"

	run -0 drm-client open "/dev/dri/$card" run "$look" qxl 5242880 run "$look" free run "$look"
	check '[.[0:5], .[5:10], .[10:15]] |
		all(.[0].regions == {
			vram: { used_bytes: .[2], total_bytes: (.[1] * 4096) },
			surface: { used_bytes: .[4], total_bytes: (.[3] * 4096) } }),
		all(.[0].load_percent == null),
		(map(.[0].regions.vram.used_bytes) | .[1] - .[0] == 5242880, .[2] == .[0])'
}
