#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# Claims, and the choice of the freest device. tests/host/claim.bats has what needs no kernel.
# shellcheck disable=SC2016,SC2154
# bats file_tags=plain

load helpers

# Other suites may leave real drivers loaded.
ours=(-d drm_telemetry_sim)
# It prints its device, and runs until it is killed.
job=(-- sh -c 'echo "$DRMTELEM_DEVICE"; exec sleep 600')

waiting() {
	[[ $(<"/proc/$1/wchan") == *@(skb_wait|poll)* ]]
}

@test "two users get different sleeping devices, and a third job gets the first to be released" {
	sim_add a autosuspend_ms=0
	sim_add b autosuspend_ms=0
	wait_until reads suspended "$(sim_sysfs a)/power/runtime_status"
	wait_until reads suspended "$(sim_sysfs b)/power/runtime_status"
	read -r active <"$(sim_sysfs a)/power/runtime_active_time"
	# The checkout may be closed to other users.
	cp "$(command -v drmtelem)" .
	spawn drmtelem wait "${ours[@]}" --load-below 10 "${job[@]}" >first
	spawn setpriv --reuid 65534 ./drmtelem wait "${ours[@]}" --load-below 10 "${job[@]}" >second
	wait_until has_lines 1 first
	wait_until has_lines 1 second
	[[ $(<first) != "$(<second)" ]]
	contains " WRITE ${spawned[1]} " /proc/locks

	spawn drmtelem wait "${ours[@]}" --load-below 10 --for 500ms "${job[@]}" >third
	wait_until waiting $!
	run -124 drmtelem wait "${ours[@]}" --unclaimed --timeout 600ms
	[[ ! -s third ]]
	released=${EPOCHREALTIME/./}
	kill -KILL "${spawned[1]}"
	wait_until has_lines 1 third
	[[ $(<third) == "$(<second)" ]]
	# The time for which the device was idle but claimed does not count towards --for.
	((${EPOCHREALTIME/./} - released >= 500000))
	reads "$active" "$(sim_sysfs a)/power/runtime_active_time"
}

@test "the freest device goes first, by load or by memory as the conditions suggest" {
	sim_add a job_us=10000 regions/vram/{total_bytes=4000,used_bytes=2000}
	sim_add b regions/vram/{total_bytes=1000,used_bytes=200}
	sim_add c regions/vram/{total_bytes=1000,used_bytes=100}
	# It answers last.
	echo 120 >"$(sim_devfreq c)/polling_interval"
	run -0 drmtelem wait "${ours[@]}" -- printenv DRMTELEM_DEVICE
	[[ $output == "$(sim_card c)" ]]
	run -0 drmtelem wait "${ours[@]}" --free-above vram=1 --print bus-id
	[[ $output == "$(sim_bus a)" ]]
	run -0 drmtelem wait "${ours[@]}" --free-above vram=1 --load-below 50 --for 100ms
	[[ $output == "$(sim_card c)" ]]
}

@test "a claim shows in another sysfs mount of the same network namespace, and ends with a replug" {
	local probe='mount -t sysfs none /mnt && exec flock -n "/mnt/class/accel/$1" true'

	sim_add a accel=1
	spawn drmtelem wait "${ours[@]}" "${job[@]}" >first
	wait_until has_lines 1 first
	run -1 unshare --mount sh -c "$probe" - "$(<first)"
	run -0 unshare --mount --net sh -c "$probe" - "$(<first)"

	spawn drmtelem wait "${ours[@]}" -- printenv DRMTELEM_NODE >second
	wait_until waiting $!
	sim_set a enabled=0 enabled=1
	wait_until has_lines 1 second
	[[ $(<second) == /dev/accel/accel* && -c $(<second) ]]
}
