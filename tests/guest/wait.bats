#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# drmtelem wait. That it does not end is shown by status 124 after a --timeout.
# shellcheck disable=SC2154
# bats file_tags=plain

load helpers

# Other suites may leave real drivers loaded.
ours=(-d drm_telemetry_sim)

# start ARG...: start a wait, and return once it has blocked.
start() {
	spawn drmtelem wait "$@" >met
	waiter=$!
	wait_until waiting
}

waiting() {
	[[ $(<"/proc/$waiter/wchan") == *@(skb_wait|poll)* ]]
}

# ends_with NAME...
ends_with() {
	wait "$waiter"
	[[ $(<met) == "$(printf '%s\n' "$@")" ]]
}

@test "a job starts once a GPU has been free for long enough, and a burst of work resets --for" {
	sim_add a job_us=10000
	run -124 drmtelem wait "${ours[@]}" --load-below 10 --timeout 200ms
	[[ ! $output ]]

	start "${ours[@]}" --load-below 10 --for 2s
	# A stopped waiter cannot end early, however slow this test is.
	sim_set a job_us=0
	nap 0.3
	kill -STOP "$waiter"
	sim_set a job_us=10000
	drmtelem wait "${ours[@]}" --load-above 90
	freed=${EPOCHREALTIME/./}
	sim_set a job_us=0
	kill -CONT "$waiter"
	ends_with "$(sim_card a)"
	((${EPOCHREALTIME/./} - freed >= 1900000))
}

@test "all conditions must hold on one device, and with --all on each that can report them" {
	sim_add a job_us=10000 regions/vram/used_bytes=0
	sim_add b regions/vram/used_bytes=100
	sim_add c source=none
	run -124 drmtelem wait "${ours[@]}" --load-above 50 --used-above vram=99 --timeout 200ms
	run -0 drmtelem wait "${ours[@]}" --load-below 50 --used-above vram=99
	[[ $output == "$(sim_card b)" ]]

	run -124 drmtelem wait "${ours[@]}" --all --load-below 10 --timeout 200ms
	start "${ours[@]}" --all --load-below 10
	sim_set a job_us=0
	ends_with "$(sim_card a)" "$(sim_card b)"
}

@test "memory conditions take sizes and percentages, and follow a sleeping device" {
	sim_add a autosuspend_ms=0 regions/vram/total_bytes=$((16 << 30)) \
		regions/vram/used_bytes=$((8 << 30))
	wait_until reads suspended "$(sim_sysfs a)/power/runtime_status"
	run -0 drmtelem wait --free-above vram=8GB --free-above vram=49.9% --used-above vram=7.5GiB \
		--used-above vram=49% --timeout 0
	run -124 drmtelem wait --used-above vram=50% --timeout 0

	start --free-above vram=8G
	sim_set a regions/vram/used_bytes=$(((8 << 30) - 1))
	ends_with "$(sim_card a)"
}

@test "a device that goes to sleep is suspended and has no load, though it sends nothing more" {
	sim_add a job_us=10000 autosuspend_ms=0
	run -124 drmtelem wait "${ours[@]}" --suspended --timeout 200ms
	start "${ours[@]}" --suspended --load-below 1 --for 200ms
	sim_set a job_us=0
	ends_with "$(sim_card a)"
}

@test "a device that sleeps between frames reads as its duty, not as 0 or 100" {
	# A long period, so that even a loaded host's delays are short beside it.
	sim_add a job_us=10000 period_us=40000 autosuspend_ms=0
	echo 2000 >"$(sim_devfreq a)/polling_interval"
	spawn drmtelem get "${ours[@]}" --json >out
	spawn drmtelem wait "${ours[@]}" --load-above 20 --load-below 30 --timeout 60s
	run -124 drmtelem wait "${ours[@]}" --load-below 10 --timeout 2500ms
	wait "${spawned[0]}"
	wait "${spawned[1]}"
	check '.[] | (.load_percent | near(25; 5)), .window_ns > 1e9' out
}

@test "it waits for a device that appears later, and outlasts an unplug" {
	start -d late --load-above 50
	sim_add a driver_name=late
	sim_set a enabled=0 job_us=10000
	waiting || kill -0 "$waiter"
	sim_set a enabled=1
	ends_with "$(sim_card a)"
}

@test "it fails at once, and says why, when no selected device can report a condition" {
	sim_add a source=none regions/gtt/used_bytes=1
	card=$(sim_card a)
	run -1 drmtelem wait -d "$card" --load-below 10
	[[ $output == *"$card reports no load"* ]]
	run -1 drmtelem wait -d "$card" --used-above vram=1
	[[ $output == *"$card has no region 'vram' (it has gtt)"* ]]
	run -1 drmtelem wait -d "$card" --free-above gtt=1
	[[ $output == *"does not know the size of 'gtt'"* ]]
}

@test "it warns once no device is large enough, and goes on to wait for one that is" {
	sim_add small regions/vram/total_bytes=$((16 << 30))
	sim_add large regions/vram/{total,used}_bytes=$((96 << 30))
	hint="drmtelem: $(sim_card small) has only 16.0GiB (17179869184 bytes) of vram, so"
	hint+=' --free-above vram=80G cannot hold on it; waiting anyway'
	run -124 drmtelem wait "${ours[@]}" --free-above vram=80G --all --timeout 0
	[[ $output == "$hint" ]]

	start "${ours[@]}" --free-above vram=80G 2>err
	[[ ! -s err ]]
	sim_set large enabled=0
	wait_until has_lines 1 err
	sim_set large regions/vram/used_bytes=0 enabled=1
	ends_with "$(sim_card large)"
	[[ $(<err) == "$hint" ]]
}
