#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# Debian's nvtop with our back end, which tests/prepare builds.
# tests/stock/programs.bats runs it without the family.
# shellcheck disable=SC2016,SC2154
# bats file_tags=plain

load helpers
load virtio-gpu
load ../host/tmux

MiB=$((1 << 20))
build=$BATS_TEST_DIRNAME/../../build
nvtop=$build/nvtop/nvtop

teardown() {
	end_tmux
	sim_teardown
	remove_virtio_gpu
}

# Write nvtop's snapshot to the file 'gpus', as a JSON line for each GPU.
snapshot() {
	"$nvtop" --snapshot >array
	jq -c '.[]' array >gpus
}

# Start nvtop in tmux, without graphs and without the user's settings.
start_nvtop() {
	start 120 30 "$nvtop --no-plot --delay 3 --config-file none"
}

@test "nvtop shows a GPU's load, clock, memory and processes, and outlives the GPU" {
	local card worker viewer

	sim_add a job_us=10000 regions/vram/used_bytes=$((256 * MiB)) \
		regions/vram/total_bytes=$((1024 * MiB))
	sim_add b driver_name=other
	card=$(sim_card a)
	spawn drm-client open "/dev/dri/$card" dumb $((8 * MiB)) dup pause >log
	worker=$!
	spawn drm-client open-ro "/dev/dri/$(sim_card b)" pause >log
	viewer=$!
	start_nvtop

	see "Device 0 \[drm_telemetry_sim $card\]" 'GPU 1000MHz' '100%\] MEM.* 0.250Gi/1.000Gi' \
		"$worker root +0 +Graphic +(100|9.)% +8MiB" "$viewer root +1 +Graphic +0% +0MiB"
	sim_set a job_us=4000 regions/vram/used_bytes=$((512 * MiB))
	see ' (3[5-9]|4[0-5])%\] MEM.*0.500Gi/1.000Gi' "$worker root +0 +Graphic +(3[5-9]|4[0-5])%"

	sim_set a enabled=0
	see "$card\].*"$'\n'" GPU N/A MHz.*"$'\n'' GPU\[ +N/A\] MEM\[ +N/A\]' "$viewer root"
	[[ $screen != *"$worker root"* ]]
	press q 'status 0'
}

# bats test_tags=module
@test "nvtop shows virtio-gpu's load and memory, and a process whose fdinfo is silent" {
	local card

	add_virtio_gpu
	card=$(drmtelem list -d virtio_gpu --no-header --fields device)
	spawn drm-client open "/dev/dri/$card" dumb $((32 * MiB)) pause >log
	wait_until contains ready log
	start_nvtop
	see "\[virtio_gpu $card\].*"$'\n'" GPU N/A MHz.*"$'\n'' GPU\[.* [0-9]+%\] MEM.* 0.031Gi/' \
		"${spawned[0]} root +[0-9] +Graphic +N/A +N/A"
}

@test "nvtop's snapshot has the main region, no 0 for what is unknown, and names as text" {
	sim_add a driver_name=$'a"\\\e[2J\xff' source=counter job_us=10000 \
		regions/system0/{used_bytes=1,total_bytes=100} regions/vram/total_bytes=0
	sim_add b driver_name=discrete source=none regions/gtt/{used_bytes=9,total_bytes=10} \
		regions/local0/{used_bytes=1,total_bytes=4}
	sim_add c driver_name=unseen unseen=1 regions/vram/{used_bytes=5,total_bytes=4}
	snapshot
	check 'map([(.device_name | sub(" card.*"; "")), .gpu_util, .gpu_clock, .mem_util]) ==
		[["a???[2J?", "100%", null, null], ["discrete", null, null, "25%"],
		 ["unseen", null, "200MHz", "100%"]]' gpus
}

@test "a GPU that another of nvtop's back ends has is listed once, by that back end" {
	add_virtio_gpu
	sim_add a driver_name=msm
	snapshot
	# The msm back end finds no name for a simulated device.
	check 'length == 2, .[0].device_name == null, (.[1].device_name | test("^virtio_gpu"))' gpus

	sim_set a enabled=0 driver_name=other enabled=1
	NVML_BUS_ID=$(drmtelem list -d virtio_gpu --no-header --fields bus_id) \
		LD_LIBRARY_PATH=$build/lib/mock snapshot
	check 'map(.device_name) == ["from NVML", "other " + $card]' gpus \
		--arg card "$(sim_card a)"
}

@test "nvtop lets a GPU sleep, and does not read fdinfo that would wake it" {
	sim_add a driver_name=xe autosuspend_ms=0 hwmon=power regions/vram/total_bytes=$((1024 * MiB))
	spawn drm-client open "/dev/dri/$(sim_card a)" dumb $((8 * MiB)) pause >log
	wait_until contains ready log
	wait_until reads suspended "$(sim_sysfs a)/power/runtime_status"
	sim_set a autosuspend_ms=1000000
	wait_until reads suspended "$(sim_sysfs a)/power/runtime_status"

	start_nvtop
	see 'GPU N/A MHz' ' 0%\] MEM' "${spawned[0]} root +0 +Graphic +N/A +N/A"
	sim_set a regions/vram/used_bytes=$((512 * MiB))
	see 0.500Gi/1.000Gi
	reads suspended "$(sim_sysfs a)/power/runtime_status"

	sim_set a job_us=10000
	see "${spawned[0]} root +0 +Graphic +(100|9.)% +8MiB"
}
