# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2016
# Error handling: faulty drivers, bad input from users, and allocations that fail.

load helpers

FAILSLAB=/sys/kernel/debug/failslab

teardown() {
	[[ ! -d $FAILSLAB ]] || echo 0 >$FAILSLAB/probability
	sim_teardown
}

# Print the telemetry messages that the kernel has logged since the last call.
logged() {
	dmesg --read-clear | sed -n 's/.*telemetry: //p'
}

@test "a failing callback costs its own attributes, on its own device, and is logged once" {
	for device in sound load regions; do
		sim_add $device driver_name=$device job_us=10000 engines/render/job_us=10000 \
			regions/vram/used_bytes=7
	done
	logged
	sim_set load fault=load
	sim_set regions fault=regions

	run -0 drmtelem watch --json -n 8
	check 'group_by(.driver) | map(.[-1]) |
		map([.driver, .load_percent, .engines.render.load_percent, .freq_hz > 0,
			.regions.vram.used_bytes]) ==
		[["load", null, null, true, 7], ["regions", 100, 100, true, null],
			["sound", 100, 100, true, 7]]'
	[[ $(logged | sort) == $'cannot read load: -5\ncannot read regions: -5' ]]

	sim_set load fault=none
	run -0 drmtelem watch --json -n 4 -d load
	check '.[-1].load_percent == 100'
}

@test "bad names, repeated names and too many entries are left out, and logged once" {
	logged
	sim_add gpu fault=duplicate {'engines/a b','engines/ok'}/job_us=1000 \
		{'regions/"x,y"',regions/r{01..20}}/used_bytes=1

	run -0 drmtelem watch --json -n 5
	check 'all(.engines | keys == ["ok"]), all(.regions | keys | length == 16 and .[15] == "r16"),
		all(.load_percent == 0)'
	run -0 logged
	((${#lines[@]} == 2))
}

@test "a slow callback delays no other device's windows" {
	sim_add sound driver_name=sound job_us=10000
	sim_add slow driver_name=slow job_us=10000
	watch_to all
	sim_set slow fault=slow
	more_windows 40 all

	check '(group_by(.driver) | length == 2, all(tiles), all(.[-1].load_percent == 100)),
		(.[-40:] | map(select(.driver == "slow")) | length < 40 / 3)' all
}

@test "a probe that fails half way leaves nothing behind, and says nothing" {
	sim_add sound
	watch_to all
	mkdir "$SIM/gpu"
	sim_set gpu fault=probe job_us=5000 autosuspend_ms=0
	run ! sim_set gpu enabled=1
	reads 0 "$SIM/gpu/enabled"

	sim_set gpu fault=none enabled=1
	wait_until contains '"added"' all
	check 'map(select(.type != "sample") | .type) == ["added"]' all
	devfreqs=(/sys/class/devfreq/*)
	((${#devfreqs[@]} == 2))
}

@test "the simulator refuses bad values, and structural changes to a live device" {
	sim_add gpu engines/render/job_us=1
	for setting in source=counter accel=1 engines/render/capacity=2 job_us=-1 job_us=1ms \
		job_us=3600000001 autosuspend_ms=-2 fault=fire enabled=maybe; do
		if sim_set gpu $setting 2>/dev/null; then
			echo "it took $setting"
			false
		fi
	done
	run ! mkdir "$SIM/gpu/regions/vram"
	[[ $output == *busy ]]

	rmdir "$SIM/gpu/engines/render"
	sim_set gpu job_us=1
	run -0 drmtelem get --json
	check '.[0].engines | keys == ["render"]'
}

@test "malformed requests get an error that says why" {
	sim_add gpu
	run -0 requests malformed
	((${#lines[@]} == 20))
	for line in "${lines[@]}"; do
		if [[ $line == 'unknown id'* || $line == 'id 0'* ]]; then
			[[ $line == *': ENODEV: '?* ]]
		else
			[[ $line == *': EINVAL: '?* || $line == *': ERANGE: '?* ]]
		fi
	done
	requests random "$([[ ${STRESS:-} ]] && echo 5000 || echo 300)"
}

# aim_failslab DEPTH: restrict failslab to allocations that have the core within DEPTH stack
# frames. Exclude those under devfreq_add_device(), which does not survive the failure of some
# of its own allocations.
aim_failslab() {
	local symbols=$BATS_FILE_TMPDIR/symbols ours devfreq

	[[ -e $symbols ]] ||
		grep -A1 -E ' [tT] (drm_telemetry_|devm_devfreq_add_device$)' /proc/kallsyms >"$symbols"
	mapfile -t devfreq < <(awk '$3 == "devm_devfreq_add_device" { print $1; getline; print $1 }' \
		"$symbols")
	# The core's objects are linked next to each other.
	mapfile -t ours < <(awk '$4 == "[drm]" && $2 ~ /[tT]/ && $3 ~ /^drm_telemetry_/ &&
		$3 !~ /(_init|cold)$/ { print $1 }' "$symbols" | sort)
	# Fail if a symbol lies elsewhere, because the range would then cover unrelated code.
	((0x${ours[-1]} - 0x${ours[0]} < 128 * 1024))

	echo "0x${ours[0]}" >$FAILSLAB/require-start
	printf '0x%x\n' $((0x${ours[-1]} + 512)) >$FAILSLAB/require-end
	echo "0x${devfreq[0]}" >$FAILSLAB/reject-start
	echo "0x${devfreq[1]}" >$FAILSLAB/reject-end
	echo "$1" >$FAILSLAB/stacktrace-depth
	echo N >$FAILSLAB/ignore-gfp-wait
	echo 0 >$FAILSLAB/verbose
}

# bats test_tags=debug
@test "each allocation in plugging a device in can fail, and leaves it whole or absent" {
	sim_add gpu regions/vram/total_bytes=1
	spawn drmtelem watch --json --interval 1s >all
	wait_until has_lines 1 all
	aim_failslab "$([[ ${STRESS:-} ]] && echo 16 || echo 7)"

	refused=0 left=0
	for ((nth = 1; left == 0; nth++)); do
		sim_set gpu enabled=0
		echo $nth >/proc/self/fail-nth
		sim_set gpu enabled=1 2>/dev/null || refused=$((refused + 1))
		read -r left </proc/self/fail-nth
		echo 0 >/proc/self/fail-nth
	done
	echo "$((nth - 2)) allocations failed, $refused of them fatally"
	((refused >= 3 && refused < nth - 2))

	# The subscriber must track the device correctly even if a notification could not be
	# allocated.
	more_windows 2 all
	check 'map(select(.type == "added" or .type == "removed") | .type) |
		.[-1] == "added", (pairs | all(.[0] != .[1]))' all
}

# bats test_tags=debug
@test "a reply that cannot be allocated is an error, and a sample is made up or counted" {
	sim_add gpu job_us=10000
	aim_failslab 8
	for nth in 1 2; do
		run -1 bash -c "echo $nth >/proc/self/fail-nth; exec drmtelem get"
		[[ $output == *memory* ]]
	done

	watch_to all
	echo 1 >$FAILSLAB/times
	echo 100 >$FAILSLAB/probability
	wait_until reads 0 $FAILSLAB/times
	more_windows 3 all

	# When the library learns of the failure, it queries the device. So the missing window
	# is either recovered in time or counted as lost.
	check '(samples | .[-1].seq - .[0].seq + 1 - length) == (map(.count // 0) | add),
		(samples | duty == 100)' all
}
