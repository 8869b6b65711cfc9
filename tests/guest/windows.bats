# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2016
# The window rules, on the simulator under the kernel's own governors.
# tests/stock/helpers.bash explains the tags.

load helpers
load tracing

teardown() {
	trace_stop
	sim_teardown
}

# bats test_tags=module
@test "watch has the tracepoint's windows, each with the frequency that it ran at" {
	sim_add gpu period_us=100000
	# Poll slowly, so that a stall of the host is not mistaken for a change of governor.
	echo 300 >"$(sim_devfreq gpu)/polling_interval"
	trace_start devfreq:devfreq_monitor
	watch_to all
	more_windows 2 all
	sim_set gpu job_us=100000
	more_windows 3 all
	sim_set gpu job_us=10000
	more_windows 4 all
	kill "$!"
	governor_decisions >decisions

	# Each trace event comes just after a window ends, and gives the next window's frequency.
	# At whatever moment the load rises, one busy window runs at 200 MHz before the governor
	# reacts.
	check '.[2:-1] | pairs | map({
			window: .[1],
			events: (.[0].timestamp_ns as $from | .[1].timestamp_ns as $to |
				$decisions | map(select(.s * 1e9 + 1000 > $from and .s * 1e9 < $to)))
		}) |
		length >= 6,
		all(.events | length == 1),
		all(.window.freq_hz == .events[0].hz),
		(map(.window) | pairs | any(.[0].load_percent > 85 and map(.freq_hz) == [2e8, 1e9]))
	' all --slurpfile decisions decisions
	check '.[1:] | tiles' all
}

@test "busy cycles follow the frequency" {
	sim_add gpu "${SATURATED[@]}"
	devfreq=$(sim_devfreq gpu)
	echo userspace >"$devfreq/governor"
	watch_to all
	for mhz in 200 1000 600; do
		echo "${mhz}000000" >"$devfreq/userspace/set_freq"
		more_windows 4 all
	done

	# If the clock changed during a window, its mean frequency lies between the old and the
	# new.
	check 'pairs | map({ from: .[0].freq_hz, to: .[1].freq_hz,
			hz: (1e9 * (.[1].busy_cycles - .[0].busy_cycles) / .[1].window_busy_ns) }) |
		(map(select(.from == .to)) |
			all(.to as $to | .hz | near($to; 1000)), (map(.to) | unique | length >= 3)),
		all(.hz >= ([.from, .to] | min) - 1000 and .hz <= ([.from, .to] | max) + 1000)
	' all
}

# bats test_tags=module,short
@test "a new frequency limit ends a window at once, which only the devfreq hook can do" {
	sim_add gpu "${SATURATED[@]}"
	devfreq=$(sim_devfreq gpu)
	# Start at the highest frequency, so that only the limit can bring it down to 400 MHz.
	wait_until reads 1000000000 "$devfreq/cur_freq"
	watch_to all

	# Once the current window has ended, neither the governor nor the timer ends another for
	# an hour.
	echo 3600000 >"$devfreq/polling_interval"
	echo 600000000 >"$devfreq/max_freq"
	nap 0.5
	echo 400000000 >"$devfreq/max_freq"
	wait_until contains '"freq_hz":600000000' all
	echo 200000000 >"$devfreq/max_freq"
	wait_until contains '"freq_hz":400000000' all
	check tiles all

	run -0 drmtelem list --json
	check '.[0] | .period_ns == 3600e9, .freq_max_hz == 1e9'
}

@test "0, 25 and 100 percent read back as such, under every governor" {
	for governor in simple_ondemand performance powersave userspace; do
		for percent in 0 25 100; do
			sim_add $governor$percent driver_name=$percent job_us=${percent}00
			echo $governor >"$(sim_devfreq $governor$percent)/governor"
		done
	done
	sim_add counter driver_name=25 source=counter job_us=2500

	run -0 drmtelem watch --json --interval 2s -n 1
	check 'length == 13,
		all(.window_ns > 1e9 and (.driver | tonumber) as $want | .load_percent | near($want; 1)),
		all(select(.driver == "0") | .window_busy_ns == 0),
		all(select(.driver == "100") | .window_busy_ns == .window_ns)'
}

@test "a device that sleeps between frames reads back its duty" {
	sim_add gpu job_us=25000 period_us=100000 autosuspend_ms=0
	run -0 drmtelem watch --json --duration 3s

	# Between any two suspends, a whole number of jobs has run. The lines that close a last
	# sleep are not the kernel's windows, and are left out.
	check '.[1:] | map(select(.window_suspended_ns == null)) | tiles,
		(map(select(.suspended)) | (.[-1].busy_ns - .[0].busy_ns) % 25e6 == 0, (duty | near(25; 2.5))),
		(pairs | map(select(.[0].suspended and .[1].freq_hz == null)) |
			length > 5, all(.[1].window_busy_ns == 0))'
}

@test "windows go on tiling while the governor changes" {
	sim_add gpu job_us=4000
	devfreq=$(sim_devfreq gpu)
	watch_to all
	for governor in performance simple_ondemand powersave userspace simple_ondemand; do
		echo $governor >"$devfreq/governor"
		more_windows 5 all
	done
	check 'tiles, (map(.freq_hz) | contains([2e8, 1e9]))' all
}

# bats test_tags=module
@test "the timer runs only while somebody listens, however they come and go" {
	sim_add gpu source=counter job_us=5000
	watch_to first
	first=$!
	watch_to second
	second=$!

	kill "$first"
	wait "$first" || true
	trace_start workqueue:workqueue_queue_work
	more_windows 5 second
	grep -q drm_telemetry_work "$TRACING/trace"
	check tiles second

	kill "$second"
	wait "$second" || true
	nap 1
	echo >"$TRACING/trace"
	nap 1
	run -1 grep -P 'drm_telemetry(?!_sim)' "$TRACING/trace"

	run -0 drmtelem watch --json -n 3
	check tiles
}

# bats test_tags=module
@test "devfreq's windows cost no work item while nobody listens" {
	sim_add gpu job_us=5000
	nap 1
	trace_start workqueue:workqueue_queue_work
	wait_until grep -q devfreq_monitor "$TRACING/trace"
	nap 0.5
	run -1 grep -P 'drm_telemetry(?!_sim)' "$TRACING/trace"
}

# bats test_tags=module
@test "a sleeping device stays asleep, and sends nothing, while it is looked at" {
	sim_add gpu job_us=10000
	power=$(sim_sysfs gpu)/power
	watch_to all
	sim_set gpu job_us=0 autosuspend_ms=0
	wait_until contains '"suspended":true' all
	wait_until reads suspended "$power/runtime_status"
	read -r active <"$power/runtime_active_time"
	mapfile before <all

	# A new limit makes the governor run, even while the device sleeps.
	echo 400000000 >"$(sim_devfreq gpu)/max_freq"
	drmtelem get --json >gets
	[[ $MODULE ]] || read -r <"/sys/kernel/debug/dri/$(sim_bus gpu)/gpu_load"
	drmtelem get --json >>gets

	reads "$active" "$power/runtime_active_time"
	run ! has_lines $((${#before[@]} + 1)) all
	check 'all(.suspended and .window_busy_ns == 0 and .freq_hz == null and .freq_limit_hz == 4e8),
		all(.seq == $last.seq and .timestamp_ns - .window_ns == $last.timestamp_ns)
	' gets --argjson last "${before[-1]}"

	sim_set gpu autosuspend_ms=-1
	more_windows 3 all
	check 'tiles, (.[$n:] | all(.window_busy_ns == 0), .[0].suspended == false)' \
		all --argjson n ${#before[@]}
}

@test "a device with engines only has their load, and no figure of its own" {
	sim_add gpu source=none engines/render/job_us=2500 \
		engines/video/job_us=15000 engines/video/capacity=2
	run -0 drmtelem watch --json --interval 1s -n 1
	check '.[0] | .busy_ns == null, .busy_cycles == null, .freq_hz == null,
		(.engines | keys_unsorted == ["render", "video"], .video.capacity == 2),
		(.engines.render.load_percent | near(25; 1)),
		(.engines.video.load_percent | near(75; 1)),
		.load_percent == .engines.video.load_percent'
}

@test "a counter that jumps or steps back never reads outside 0 to 100 percent" {
	sim_add gpu job_us=5000 engines/render/job_us=5000
	watch_to all
	for skew in 4294967296 -1000000000000 0; do
		sim_set gpu skew_ns=$skew
		more_windows 3 all
	done
	check 'tiles, any(.load_percent == 100), any(.load_percent == 0),
		all(.engines.render | .load_percent >= 0 and .load_percent <= 100)' all
}

LUMPY=(driver_name=lumpy lumpy=1 period_us=200000 job_us=200000 engines/render/job_us=200000)
JITTERY=(driver_name=jittery jitter_ns=10000000 engines/render/job_us=0)

# check_totals FILE COUNT: FILE must have samples of COUNT devices. A lumpy device adds a job's
# time only when the job ends, so it must be busy throughout, less at most one job. A jittery
# device's counter dips and recovers, and it must never be busy.
check_totals() {
	check 'group_by(.bus_id) | length == $n, (.[] | .[0].driver as $driver |
		(., map(.busy_ns = .engines.render.busy_ns)) |
		(.[-1].timestamp_ns - .[0].timestamp_ns) as $span |
		$span > 1e9,
		(pairs | all(.[1].busy_ns - .[0].busy_ns <= .[1].timestamp_ns - .[0].timestamp_ns)),
		if $driver == "lumpy" then .[-1].busy_ns - .[0].busy_ns >= $span - 200e6
		else all(.busy_ns == 0) end)' "$1" --argjson n "$2"
}

# bats test_tags=plain
@test "a listener's totals are right for a counter that books jobs late, and for one that dips" {
	for ms in 20 50 300; do
		sim_add lumpy$ms "${LUMPY[@]}"
		sim_add jittery$ms "${JITTERY[@]}"
		echo $ms >"$(sim_devfreq lumpy$ms)/polling_interval"
		echo $ms >"$(sim_devfreq jittery$ms)/polling_interval"
	done

	drmtelem watch --json --duration 3s >all
	check_totals all 6
}

# bats test_tags=plain
@test "the totals of both counters are right for a client that only queries, however often" {
	sim_add lumpy source=counter "${LUMPY[@]}"
	sim_add jittery source=counter "${JITTERY[@]}"

	for pause in 0.01 0.01 0.01 0.01 0.01 0.01 0.3 0.3 1.2 0.01; do
		drmtelem get --json
		nap $pause
	done >gets
	check_totals gets 2
}

@test "an engine that appears in front of another leaves that one's total alone" {
	sim_add gpu engines/front/{hidden=1,job_us=0} engines/back/job_us=10000
	watch_to all
	more_windows 2 all
	sim_set gpu engines/front/hidden=0
	more_windows 3 all

	check '(map(.engines | keys) | runs == [["back"], ["back", "front"]]),
		(map(. + .engines.back) | tiles, duty == 100),
		.[-1].engines.front.busy_ns == 0' all
}

@test "while a driver has work that it cannot see, its load is unknown and never 0" {
	sim_add gpu engines/render/job_us=0
	watch_to all
	sim_set gpu unseen=1
	more_windows 3 all
	drmtelem get --json >gets
	sim_set gpu unseen=0
	more_windows 3 all

	check 'map(.load_percent), map(.engines.render.load_percent) | runs == [0, null, 0]' all
	check '.[0] | .load_percent == null, .busy_ns == null, .freq_hz == 2e8' gets
}

@test "each window says how its busy time was got, if the driver does" {
	sim_add gpu
	watch_to all
	for source in jobs queued sampled unknown; do
		sim_set gpu busy_source=$source
		more_windows 2 all
	done
	check 'map(.busy_source) | runs == ["counter", "jobs", "queued", "sampled", null]' all
}
