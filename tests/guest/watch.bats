#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# drmtelem watch, and the library under it.
# shellcheck disable=SC2016,SC2154

load helpers

# Other suites may leave real drivers loaded.
ours=(-d drm_telemetry_sim)

# wakeups PID: print how many times the process has blocked so far.
wakeups() {
	[[ $(<"/proc/$1/status") =~ [^n]voluntary_ctxt_switches:.([0-9]+) ]] &&
		echo "${BASH_REMATCH[1]}"
}

blocked() {
	[[ $(<"/proc/$1/wchan") == *"$2"* ]]
}

# Succeed if the kernel has dropped a message for any generic netlink socket.
overrun() {
	local protocol drops

	while read -r _ protocol _ _ _ _ _ _ drops _; do
		[[ $protocol != 16 || $drops == 0 ]] || return 0
	done </proc/net/netlink
	return 1
}

@test "--count gives each device that many windows in a row" {
	sim_add a job_us=2500
	sim_add b source=counter engines/copy/job_us=5000
	run -0 drmtelem watch "${ours[@]}" --json -n 5
	check 'group_by(.device) | length == 2, (.[] | length == 5, tiles, .[0].window_ns < 5e9)'
}

# bats test_tags=plain
@test "a table is aligned, CSV has a column for each region, and both have one header" {
	sim_add a job_us=10000 regions/vram/used_bytes=1
	sim_add b source=none regions/gtt/used_bytes=2

	run -0 drmtelem watch "${ours[@]}" -n 2
	[[ ${#lines[@]} == 5 && ${lines[0]} =~ ^TIME\ +DEVICE\ +STATE\ +WINDOW\ +LOAD\ +FREQ\ +MEMORY$ ]]
	indent=${lines[0]%MEMORY}
	for line in "${lines[@]:1}"; do
		[[ ${line:${#indent}} == @(vram 1B|gtt 2B) ]]
	done
	run -0 drmtelem watch "${ours[@]}" -n 1 --csv --fields 'regions.*.used_bytes'
	[[ ${lines[0]} == regions.vram.used_bytes,regions.gtt.used_bytes ]]
	[[ ${lines[*]:1} == @(1, ,2|,2 1,) ]]
}

@test "--interval gives lines that span the time between them, with no loss, until --duration" {
	sim_add a job_us=2500
	run -0 drmtelem watch "${ours[@]}" --json --interval 400ms --duration 1200ms
	check 'length >= 1, length <= 3, all(.type == "sample" and (.load_percent | near(25; 5))),
		(map(.window_ns) | add / length) > 200e6,
		(pairs[] | .[1].timestamp_ns - .[1].window_ns == .[0].timestamp_ns,
			.[1].window_busy_ns == .[1].busy_ns - .[0].busy_ns)'
}

# bats test_tags=plain
@test "--interval wakes at most twice for each line" {
	sim_add a job_us=2500
	spawn drmtelem watch "${ours[@]}" --json --interval 500ms >out
	wait_until has_lines 1 out
	mapfile first <out
	before=$(wakeups "${spawned[-1]}")
	more_windows 2 out
	after=$(wakeups "${spawned[-1]}")
	mapfile last <out
	((after - before <= 2 * (${#last[@]} - ${#first[@]})))
}

# bats test_tags=plain
@test "a sample costs one read and one write" {
	sim_add a job_us=2500
	ASAN_OPTIONS=detect_leaks=0 strace -o calls -e 'trace=!clock_gettime' \
		drmtelem watch "${ours[@]}" --json -n 12 >out
	# Allow one extra read: watch catches up at its start, and on a loaded machine that can
	# come late. Also ignore its one check for a time namespace, which it makes the first
	# time that a sample is a second late.
	run -0 awk -F '(' '/timens_offsets/ && !looked++ { looking = 1 }
		looking { looking = !/^close/; next }
		/^write/ && ++writes == 12 { exit } writes >= 6 && !/^write/ { n[$1]++ }
		END { for (call in n) print call, n[call], writes }' calls
	[[ $output == 'recvfrom '[67]' 12' ]]
}

@test "a sleeping device gets one line and no wake-up, beside a busy one, and resumes idle" {
	sim_add a job_us=10000 autosuspend_ms=0
	sim_add busy job_us=10000 driver_name=not_selected
	spawn drmtelem watch "${ours[@]}" --json >first
	wait_until has_lines 1 first
	sim_set a job_us=0
	wait_until contains '"suspended":true' first

	spawn drmtelem watch "${ours[@]}" --json >out
	wait_until has_lines 1 out
	wait_until blocked "${spawned[-1]}" poll
	before=$(wakeups "${spawned[-1]}")
	drmtelem watch -d not_selected -n 3 >/dev/null
	nap 0.5
	[[ $(wakeups "${spawned[-1]}") == "$before" ]]
	run ! has_lines 2 out

	echo on >"$(sim_sysfs a)/power/control"
	wait_until has_lines 3 out
	check '.[0].suspended, (.[1] | .suspended == false, .window_ns > 500e6, .freq_hz == null),
		all(.load_percent == 0), (map(.busy_ns) | unique | length) == 1' out
}

@test "unplugging one of two gives one removed line, the other goes on, and replugging works" {
	sim_add a
	sim_add b
	a=$(sim_bus a) b=$(sim_bus b)
	spawn drmtelem watch "${ours[@]}" --json >out
	spawn drmtelem watch "${ours[@]}" --csv --fields bus_id >csv 2>events
	wait_until contains "$a" out
	wait_until contains "$a" csv

	sim_set a enabled=0
	wait_until contains removed out
	more_windows 2 out
	sim_set a enabled=1
	wait_until contains added out
	more_windows 6 out
	wait_until contains added events
	kill -TERM "${spawned[@]}"
	wait "${spawned[@]}"
	check '(map(select(.bus_id == $b)) | tiles),
		(map(select(.bus_id == $a).type[:1]) | add | test("^s+ras+$")),
		(.[] | select(.type != "sample") | keys == ["bus_id", "device", "driver", "time", "type"])
		' out --arg a "$a" --arg b "$b"
	[[ $(<events) == 'drmtelem: card'*': removed ('*$'\ndrmtelem: card'*": added (drm_telemetry_sim, $a)" ]]
	run ! contains removed csv
}

@test "a stalled reader learns the exact loss and the hotplug that it missed" {
	sim_add a job_us=10000
	sim_add b source=none
	a=$(sim_bus a) b=$(sim_bus b)
	read -r rmem </proc/sys/net/core/rmem_max
	echo 8192 >/proc/sys/net/core/rmem_max
	spawn drmtelem watch "${ours[@]}" --json >out
	watcher=$!
	wait_until contains "$b" out
	echo "$rmem" >/proc/sys/net/core/rmem_max

	kill -STOP $watcher
	wait_until overrun
	drmtelem watch -d "$a" -n 3 >/dev/null
	sim_set b enabled=0
	sim_add c autosuspend_ms=0
	c=$(sim_bus c)
	kill -CONT $watcher
	wait_until contains "\"$c\",\"driver\":\"drm_telemetry_sim\",\"seq\"" out
	more_windows 3 out
	kill -TERM $watcher
	wait $watcher
	check '(map(select(.bus_id == $a)) | (map(.count // 0) | add) as $lost | samples |
			$lost >= 2, $lost + length == .[-1].seq - .[0].seq + 1, (duty | near(100; 0.1))),
		map(select(.type == "removed").bus_id) == [$b], map(select(.type == "added").bus_id) == [$c]
		' out --arg a "$a" --arg b "$b" --arg c "$c"
}

@test "with no device, and across a reload of drm.ko, watch and wait carry on where get fails" {
	# The holders directory lists the modules that use drm.ko. Some use it through other
	# modules.
	unload_drivers() {
		local holder

		for holder in /sys/module/drm/holders/*; do
			[[ ! -e $holder ]] || modprobe -r "${holder##*/}" 2>/dev/null || true
		done
		[[ ! -e /sys/module/drm ]] || modprobe -r drm
	}
	sim_add a
	spawn drmtelem watch --json >out
	spawn drmtelem wait -d late --load-above 50 >met
	waiter=$!
	wait_until contains "$(sim_bus a)" out
	wait_until blocked $waiter poll

	sim_del a
	wait_until unload_drivers
	run -1 drmtelem list
	[[ $output == *CONFIG_DRM_TELEMETRY* ]]
	modprobe drm_telemetry_sim
	run -0 drmtelem list
	[[ ! $output ]]
	run -1 drmtelem get
	[[ $output == 'drmtelem: no device reports telemetry; '* ]]
	spawn drmtelem watch -n 1 --fields driver --no-header >first
	wait_until blocked "${spawned[-1]}" poll

	sim_add b driver_name=late job_us=10000
	wait "${spawned[-1]}"
	wait $waiter
	more_windows 3 out
	[[ $(<met) == "$(sim_card b)" && $(<first) == late ]]
	check 'map(select(.driver == "drm_telemetry_sim" or .driver == "late").type[:1]) | add |
		test("^s+ras+$")' out
}

@test "tightening access ends watch and wait with the reason, though the device sleeps" {
	sim_add a autosuspend_ms=0
	wait_until reads suspended "$(sim_sysfs a)/power/runtime_status"
	echo all >"$ACCESS"
	spawn unshare --net drmtelem watch "${ours[@]}" --json >out 2>watch.err
	spawn unshare --net drmtelem watch "${ours[@]}" --interval 1h 2>interval.err
	spawn unshare --net drmtelem wait "${ours[@]}" --load-above 50 2>wait.err
	wait_until has_lines 1 out
	wait_until blocked "${spawned[1]}" poll
	wait_until blocked "${spawned[2]}" skb_wait

	echo host >"$ACCESS"
	for pid in "${spawned[@]}"; do
		wait "$pid" && status=0 || status=$?
		((status == 1))
	done
	for file in {watch,interval,wait}.err; do
		contains 'access refused: drm.telemetry_access=host' "$file"
	done
}

# bats test_tags=plain
@test "Ctrl-C, --duration and a closed pipe end it cleanly after a whole line; a full disk says so" {
	sim_add a
	spawn drmtelem watch "${ours[@]}" --json >out 2>err
	wait_until has_lines 2 out
	kill -INT "${spawned[-1]}"
	wait "${spawned[-1]}"
	drmtelem watch "${ours[@]}" --json --duration 200ms >>out 2>>err
	drmtelem watch "${ours[@]}" --json 2>>err | head -n 1 >>out
	((PIPESTATUS[0] == 0))
	[[ ! -s err ]]
	check 'all(.type == "sample")' out

	# watch must notice the closed pipe even if it has no further line to write.
	sim_add b autosuspend_ms=0
	wait_until reads suspended "$(sim_sysfs b)/power/runtime_status"
	drmtelem watch -d "$(sim_card b)" --json | head -n 1 >out
	((PIPESTATUS[0] == 0))
	contains '"suspended":true' out

	run -1 bash -c 'drmtelem watch >/dev/full'
	[[ $output == 'drmtelem: cannot write to standard output: No space left on device; free'* ]]
}

# bats test_tags=plain
@test "Ctrl-C ends it while its reader is stuck, and leaves only whole lines" {
	sim_add a regions/region_with_a_long_name_{1..16}/used_bytes=1
	echo 10 >"$(sim_devfreq a)/polling_interval"
	mkfifo pipe
	# shellcheck disable=SC2094
	exec {both}<>pipe {reader}<pipe
	spawn drmtelem watch "${ours[@]}" --json >&"$both"
	exec {both}>&-
	wait_until blocked "${spawned[-1]}" pipe_write
	kill -INT "${spawned[-1]}"
	wait "${spawned[-1]}"
	cat <&"$reader" >out
	check 'length > 10' out
}

@test "the library's descriptor can be polled, and a new period is an event" {
	sim_add a autosuspend_ms=-1
	spawn lib-client poll 1000000 >out
	wait_until has_lines 3 out
	echo 30 >"$(sim_devfreq a)/polling_interval"
	wait_until contains '"type":4,"period_ns":30000000' out
	contains '"newer_key_is_unknown":1' out
}
