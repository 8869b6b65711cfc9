#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# How the programs behave on Debian's kernel, where drm_telemetry.ko provides the family.
# shellcheck disable=SC2016,SC2154
# bats file_tags=module

load helpers

teardown() {
	sim_teardown
	[[ ! ${loader:-} ]] || echo "$loader" >/proc/sys/kernel/modprobe
	[[ ! -e /sys/module/vgem ]] || rmmod vgem
}

polling() {
	[[ $(<"/proc/$1/wchan") == *@(skb_wait|poll)* ]]
}

@test "a real device that the module has nothing for is named, with the reason" {
	modprobe vgem
	nodes=(/sys/devices/*/vgem/drm/*)
	card=${nodes[0]##*/} render=${nodes[1]##*/}
	said="drmtelem: $card (vgem, vgem) has no telemetry: the module drm_telemetry"

	run -0 --separate-stderr drmtelem list
	[[ $stderr == *"$said"* && $output != *vgem* ]]
	for words in 'get -d vgem' "get -d /dev/dri/$render" "wait -d $card --load-below 10"; do
		# shellcheck disable=SC2086
		run -1 drmtelem $words
		[[ $output == "$said"* ]]
	done
}

@test "a refusal names the module's parameter, and a module that does not load names modprobe" {
	modprobe drm_telemetry
	run -1 unshare --net drmtelem list
	[[ $output == *'access refused'*' /sys/module/drm_telemetry/parameters/telemetry_access' ]]

	rmmod drm_telemetry
	loader=$(</proc/sys/kernel/modprobe)
	echo /bin/false >/proc/sys/kernel/modprobe
	run -1 drmtelem list
	[[ ${#lines[@]} == 1 && $output == *"'sudo modprobe drm_telemetry'"* ]]
}

@test "without the family, nvtop shows the GPUs of its own back ends and says nothing of ours" {
	nvtop=$BATS_TEST_DIRNAME/../../build/nvtop/nvtop
	unload
	loader=$(</proc/sys/kernel/modprobe)
	echo /bin/false >/proc/sys/kernel/modprobe
	sim_add a
	run -0 "$nvtop" --snapshot
	[[ $output == 'No GPU to monitor.' ]]

	sim_set a enabled=0 driver_name=msm enabled=1
	run -0 "$nvtop" --snapshot
	check '.[] | length == 1, .[0].device_name == null'
}

@test "watch and wait outlast a reload of the module, and do not load it themselves" {
	sim_add a
	bus=$(sim_bus a)
	spawn drmtelem watch --json -d "$bus" >out
	spawn drmtelem wait -d "$bus" --load-above 50 >met
	wait_until has_lines 1 out
	wait_until polling "${spawned[1]}"

	# Stop both programs, so that they get the notice of the module's loading only after
	# it has been unloaded again. They then ask for a family that is gone.
	kill -STOP "${spawned[@]}"
	rmmod drm_telemetry
	modprobe drm_telemetry
	rmmod drm_telemetry
	kill -CONT "${spawned[@]}"
	wait_until contains removed out
	# This is long enough for 'drmtelem wait' to check sysfs twice.
	nap 2.5
	wait_until polling "${spawned[0]}"
	[[ ! -e /sys/module/drm_telemetry ]]

	modprobe drm_telemetry
	sim_set a job_us=10000
	wait "${spawned[1]}"
	more_windows 2 out
	[[ $(<met) == "$(sim_card a)" ]]
	check 'map(.type[:1]) | add | test("^s+ras+$")' out
}
