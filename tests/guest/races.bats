# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2016
# Concurrency. The churn program checks that windows tile (each starts where the previous one
# ended), and tests/vm/run detects deadlocks. STRESS=1 makes the runs long, and SEED changes
# their random timing.

load helpers

# amount QUICK LONG: set $n to LONG if STRESS is set, and to QUICK otherwise.
amount() {
	if [[ ${STRESS:-} ]]; then n=$2; else n=$1; fi
}

# bats test_tags=module,no-family
@test "replugging races with dumps, queries, subscribers and readers of the files" {
	sim_add steady "${PARTLY_BUSY[@]}"
	echo 500 >"$(sim_devfreq steady)/polling_interval"
	sim_add gpu "${PARTLY_BUSY[@]}" autosuspend_ms=0 regions/vram/total_bytes=1
	amount 10 1000

	run -0 churn "${SEED:-1}" "$n" 1 "$SIM/gpu/enabled=0,1" \
		"/sys/class/drm/$(sim_card gpu)/memstat/vram/used_mb" \
		"/sys/kernel/debug/dri/$(sim_bus gpu)/gpu_load"
	check '.[0] | .added == $n, .removed == $n, .dumps > 0, .samples > 0' '' --argjson n "$n"
}

# bats test_tags=module
@test "windows tile through a suspend and a resume every millisecond" {
	sim_add gpu job_us=200 period_us=1000 autosuspend_ms=0
	amount 100 1500

	run -0 churn "${SEED:-1}" "$n" 1 "$SIM/gpu/job_us=100,300"
	check '.[0] | .sleeps > 10, .samples > .sleeps'
}

# bats test_tags=no-family
@test "governor, polling interval, limits and access all change while windows tile" {
	sim_add gpu period_us="$PERIOD_US" job_cycles=$((PERIOD_US * 300))
	devfreq=$(sim_devfreq gpu)
	amount 15 200

	# Use two runs, and never the userspace governor. devfreq itself does not survive a
	# change of governor that races with a suspend or a new polling interval, nor a change
	# to or from userspace that races with a new limit.
	others=("$devfreq/max_freq=400000000,0" "$devfreq/min_freq=600000000,0"
		"$ACCESS=perfmon,all,host")
	churn "${SEED:-1}" "$n" 1 "${others[@]}" \
		"$devfreq/governor=performance,simple_ondemand,powersave,simple_ondemand" >counts
	churn "${SEED:-1}" "$n" 1 "${others[@]}" \
		"$devfreq/polling_interval=1,0,20,50" "$SIM/gpu/autosuspend_ms=0,-1" >>counts
	check 'length == 2, all(.writes >= 11 * $n), all(.samples > 10)' counts --argjson n "$n"
}

# bats test_tags=no-family
@test "windows tile across a system suspend, after which each device is as it was" {
	sim_add busy "${SATURATED[@]}"
	sim_add idle source=counter autosuspend_ms=0
	# Turn devfreq's polling off. Linux can stall an unbound workqueue whose only item is
	# cancelled while the queue is frozen. A system suspend does that to devfreq's polling
	# work, and no governor would run afterwards.
	echo 0 >"$(sim_devfreq busy)/polling_interval"
	wait_until reads suspended "$(sim_sysfs idle)/power/runtime_status"
	echo devices >/sys/power/pm_test
	echo 0 >/sys/module/suspend/parameters/pm_test_delay
	amount 2 20

	run -0 churn "${SEED:-1}" "$n" 2 /sys/power/state=freeze
	check '.[0].writes == $n' '' --argjson n "$n"

	run -0 drmtelem watch --json -n 3 -d "$(sim_bus busy)"
	check '.[-1].load_percent == 100'
	wait_until reads suspended "$(sim_sysfs idle)/power/runtime_status"
}

@test "a thousand subscribers lose nothing, beside one that has stalled" {
	sim_add gpu job_us=4000
	# An emulated debug kernel cannot copy a sample to a thousand sockets much more often.
	echo 1000 >"$(sim_devfreq gpu)/polling_interval"
	amount 6 30
	crowd 1000 "$n"
}

@test "a dump of many full devices is complete, though one is unplugged during it" {
	amount 6 256
	sim_add_full "$n"

	run -0 drmtelem get --json
	check 'length == $n, all(.engines, .regions | length == 16)' '' --argjson n "$n"

	run -0 requests dump "echo 0 >$SIM/gpu0/enabled"
	check '.[-1].end == "done",
		(.[:-1] | (unique_by(.id) | length == $n), all(.engines == 16 and .regions == 16))
	' '' --argjson n "$n"
}
