# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2016
# Loading and unloading drm_telemetry.ko, and the gpu_sched module that it traces.

load helpers

teardown() {
	[[ ! ${booted:-} ]] || umount /proc/cmdline
	sim_teardown
}

# bats test_tags=module,short
@test "the first question loads the module, and its answer has every device and engine" {
	unload
	sim_add gpu
	sim_add lima driver_name=lima source=none engines/{gp,pp}/job_us=0

	run -0 drmtelem list --json
	check 'map([.driver, .reports_load, .freq_max_hz, (.engines // {} | keys)]) ==
		[["drm_telemetry_sim", true, 1e9, []], ["lima", true, null, ["gp", "pp"]]]'
}

# bats test_tags=module
@test "a device that is asleep stays so while the module loads, reads it and unloads" {
	unload
	sim_add gpu autosuspend_ms=0
	power=$(sim_sysfs gpu)/power
	wait_until reads suspended "$power/runtime_status"
	read -r active <"$power/runtime_active_time"

	run -0 drmtelem get --json
	check '.[0] | .suspended, .window_busy_ns == 0, .regions.memory.used_bytes == 0'
	unload
	reads "$active" "$power/runtime_active_time"
}

# boot_with OPTIONS: make /proc/cmdline show these options until the test ends.
boot_with() {
	echo "quiet $1 ro" >cmdline
	[[ ${booted:-} ]] || mount --bind cmdline /proc/cmdline
	booted=1
}

# bats test_tags=module
@test "the boot option holds for the module, unless the module is given a value of its own" {
	unload
	boot_with drm.telemetry_access=perfmon
	run ! setpriv --reuid 65534 drmtelem list
	[[ $output == *CAP_PERFMON* ]]
	reads perfmon "$ACCESS"

	unload
	modprobe drm_telemetry telemetry_access=all
	reads all "$ACCESS"

	unload
	boot_with drm.telemetry_access=nobody
	run ! modprobe drm_telemetry
	[[ ! -e $ACCESS ]]
}

# bats test_tags=short
@test "a kernel that cannot enforce the boot option does not load the module" {
	unload
	boot_with drm.telemetry_access=perfmon
	if [[ $KERNEL == 6.1 ]]; then
		run ! modprobe drm_telemetry
		[[ $output == *'not supported'* ]]
	else
		modprobe drm_telemetry
		reads perfmon "$ACCESS"
	fi
}

# bats test_tags=module,short,no-family
@test "it unloads under load with a listener, and counts rightly once it is back" {
	sim_add busy {period_us,job_us}="$PERIOD_US" engines/render/job_us=3000
	sim_add sleeper "${PARTLY_BUSY[@]}" autosuspend_ms=0

	for _ in 1 2; do
		watch_to all
		unload
		kill "$!" 2>/dev/null || true
		wait "$!" || true
		rm all
	done

	# Jobs that were already running when the module loaded must not count as busy for ever.
	modprobe drm_telemetry
	go_idle busy sleeper
	run -0 drmtelem watch --json -n 3 -d "$(sim_bus busy)"
	check '.[-1].load_percent == 0'
}

# bats test_tags=no-family
@test "gpu_sched can load before or after the module, and be reloaded under it" {
	unload
	rmmod drm_telemetry_sim gpu_sched

	for order in 'drm_telemetry gpu_sched' gpu_sched 'gpu_sched drm_telemetry'; do
		[[ $order != *' '* || ! -e $ACCESS ]] || unload
		for module in $order drm_telemetry_sim; do
			modprobe "$module"
		done
		sim_add gpu "${SATURATED[@]}"
		run -0 drmtelem watch --json -n 4
		check '.[-1].load_percent == 100'

		rmdir "$SIM/gpu"
		rmmod drm_telemetry_sim gpu_sched
	done
}
