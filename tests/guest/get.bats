#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# drmtelem list, get and metrics: the commands that read each device once.
# shellcheck disable=SC2016,SC2154
# bats file_tags=plain

load helpers

# Other suites may leave real drivers loaded.
ours=(-d drm_telemetry_sim)

@test "list says what each device reports, in each format" {
	sim_add a
	sim_add b source=none engines/copy/capacity=2 regions/vram/total_bytes=1073741824

	run -0 drmtelem list "${ours[@]}" --json
	check 'length == 2, all(.type == "device" and .reports_load),
		(.[0] | .freq_min_hz == 200e6, .freq_max_hz == 1e9, .period_ns == 50e6,
			.device == "card\(.primary_minor)", .render_minor >= 128, .accel_minor == null,
			.engines == {}, .regions == {memory: {total_bytes: null}}),
		(.[1] | .freq_max_hz == null, .engines == {copy: {capacity: 2}},
			.regions == {vram: {total_bytes: 1073741824}})'
	run -0 drmtelem list "${ours[@]}"
	[[ ${lines[0]} =~ ^DEVICE\ +RENDER\ +DRIVER\ +BUS-ID\ +LOAD\ +FREQ\ +ENGINES\ +MEMORY$ ]]
	[[ ${lines[1]} =~ ^$(sim_card a)\ .*\ yes\ +200MHz-1000MHz\ +-\ +memory$ ]]
	[[ ${lines[2]} =~ \ copy\ x2\ +vram\ 1.0GiB$ ]]
	run -0 drmtelem list "${ours[@]}" --csv --fields bus_id,regions.vram
	[[ $output == "bus_id,regions.vram.total_bytes"$'\n'"$(sim_bus a),"$'\n'"$(sim_bus b),1073741824" ]]
}

@test "-d takes a card, a render or accel node, a path, a link, a bus id or a driver" {
	sim_add a driver_name=one
	sim_add b driver_name=two
	sim_add c driver_name=three accel=1
	card=$(sim_card b) bus=$(sim_bus b)
	render=("$(sim_sysfs b)"/drm/renderD*)
	ln -s "/dev/dri/$card" by-path

	for device in "$card" "${render[0]##*/}" "/dev/dri/${render[0]##*/}" ./by-path "$bus"; do
		[[ $(drmtelem list -d "$device" --fields driver --no-header) == two ]]
	done
	run -0 drmtelem list -d one -d /dev/accel/accel0 -d accel0 --fields device,driver --csv
	[[ $output == $'device,driver\naccel0,three\n'"$(sim_card a),one" ]]

	run -1 drmtelem get -d one -d card99
	[[ $output == "drmtelem: no device matches 'card99'; choose from "*"$card (two, $bus)"* ]]
}

@test "get prints the contract's keys, and the same values in each format" {
	sim_add a job_us=10000 regions/vram/used_bytes=1048576 regions/vram/total_bytes=4194304
	echo performance >"$(sim_devfreq a)/governor"

	run -0 drmtelem get "${ours[@]}" --json
	check '.[] | keys_unsorted == ["type", "device", "bus_id", "driver", "seq", "time",
			"timestamp_ns", "suspended", "load_percent", "window_ns", "window_busy_ns",
			"window_idle_ns", "busy_ns", "busy_cycles", "freq_hz", "freq_limit_hz",
			"freq_max_hz", "period_ns", "engines", "regions", "busy_source", "suspended_ns",
			"window_suspended_ns", "unseen_ns", "resets", "temperature_celsius",
			"power_watts", "model"],
		.window_busy_ns + .window_idle_ns == .window_ns, .window_ns > 25e6,
		(.load_percent - 100 * .window_busy_ns / .window_ns | fabs) <= 0.05,
		(.time | test("^\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d\\.\\d{3}Z$"))'
	run -0 drmtelem get "${ours[@]}"
	[[ ${lines[1]} =~ \ active\ +100.0%\ +1000MHz\ +vram\ 1.0MiB/4.0MiB$ ]]
	run -0 drmtelem get "${ours[@]}" --csv
	[[ ${lines[0]} == type,device,*,period_ns,regions.vram.used_bytes,regions.vram.total_bytes,busy_source,suspended_ns,* ]]
	[[ ${lines[1]} == sample,card*,false,100.0,*,1048576,4194304,*,* ]]
	run -0 drmtelem get "${ours[@]}" --fields regions.vram.used_bytes --no-header
	[[ $output == 1048576 ]]
	run -0 --separate-stderr drmtelem get "${ours[@]}" --json \
		--fields regions.vram.used_bytes,load_percent,regions.gtt.used_bytes,regions.vram
	[[ $output == '{"regions":{"vram":{"used_bytes":1048576,"total_bytes":4194304},"gtt":{"used_bytes":null}},"load_percent":100.0}' ]]
}

@test "get tells of the present, not of a long window that nobody ended" {
	sim_add a source=counter job_us=10000
	nap 1
	sim_set a job_us=0
	run -0 drmtelem get "${ours[@]}" --json
	check '.[] | .load_percent < 50, .busy_ns > 1e9'
}

@test "a time namespace changes neither what is current nor the time of day" {
	sim_add a job_us=10000
	before=$EPOCHSECONDS
	unshare --time --monotonic 86400 drmtelem get "${ours[@]}" --json >out
	check '.[] | .load_percent == 100,
		(.time[:19] + "Z" | fromdate | . >= $before - 5 and . <= now)' out \
		--argjson before "$before"
}

@test "a memory-only device has unknown load in every format, and no load metric" {
	sim_add a source=none regions/vram/used_bytes=4096

	run -0 drmtelem get "${ours[@]}" --json
	check '.[] | [.load_percent, .window_busy_ns, .window_idle_ns, .busy_ns, .freq_hz] |
		all(. == null)'
	run -0 drmtelem get "${ours[@]}"
	[[ ${lines[1]} =~ \ active\ +-\ +-\ +vram\ 4.0KiB$ ]]
	run -0 drmtelem get "${ours[@]}" --csv --no-header --fields load_percent,regions
	[[ $output == ,4096, ]]
	run -0 drmtelem metrics "${ours[@]}"
	[[ $output == *'region="vram"} 4096' && ! $output =~ busy|frequency|size_bytes ]]
}

@test "512 MiB of vram and 120 GiB of gtt are both shown exactly, and a new total is read afresh" {
	sim_add a source=none regions/vram/total_bytes=536870912 regions/vram/used_bytes=4294967295 \
		regions/gtt/total_bytes=128849018880 regions/gtt/used_bytes=4294967297
	drmtelem get "${ours[@]}" --json >out
	sim_set a regions/vram/total_bytes=8589934592
	drmtelem get "${ours[@]}" --json >>out
	check '.[0].regions == {vram: {used_bytes: 4294967295, total_bytes: 536870912},
			gtt: {used_bytes: 4294967297, total_bytes: 128849018880}},
		.[1].regions.vram.total_bytes == 8589934592' out
}

@test "a failing callback on one device leaves the rest whole" {
	sim_add a job_us=10000 fault=load
	sim_add b job_us=10000 fault=regions
	sim_add c job_us=10000
	run -0 drmtelem get "${ours[@]}" --json
	check 'map([.load_percent, (.regions | keys)]) ==
		[[null, ["memory"]], [100, []], [100, ["memory"]]]'
}

@test "a driver's name with quotes, commas, escapes and bad bytes stays text" {
	sim_add a driver_name=$'=a,"b"\\\e[2J\xff'
	bus=$(sim_bus a)

	run -0 drmtelem get -d "$bus" --json
	[[ $output == *'"driver":"=a,\"b\"\\\u001b[2J'$'\xef\xbf\xbd''"'* ]]
	run -0 drmtelem get -d "$bus"
	[[ $output == *' =a,"b"\\x1b[2J\xff '* ]]
	run -0 drmtelem get -d "$bus" --csv --fields driver --no-header
	[[ $output == "\"'"'=a,""b""\\x1b[2J\xff"' ]]
	run -0 drmtelem metrics -d "$bus"
	[[ $output == *'driver="=a,\"b\"\\\\x1b[2J\\xff"} 1'* ]]
}

@test "no command wakes a sleeping device or opens a node" {
	sim_add a autosuspend_ms=0
	power=$(sim_sysfs a)/power card=$(sim_card a)
	wait_until reads suspended "$power/runtime_status"
	active=$(<"$power/runtime_active_time")

	ASAN_OPTIONS=detect_leaks=0 strace -f -o opens -e trace=open,openat bash -ec "
		for command in list 'get --json' metrics 'watch -n 1' 'wait --suspended'; do
			drmtelem \$command -d /dev/dri/$card
		done
		drmtelem stat -d $card -- true" >out 2>&1
	reads "$active" "$power/runtime_active_time"
	contains libc.so opens
	run ! contains /dev/dri opens
	contains '"suspended":true,"load_percent":0.0' out
	contains "drm_suspended{bus_id=\"$(sim_bus a)\"} 1" out
}

@test "a refusal in a container names the setting and the remedy" {
	run -1 unshare --net drmtelem get
	[[ $output == 'drmtelem: access refused: '*drm.telemetry_access*"'all'"*"$ACCESS" ]]
}

@test "metrics has the contract's names, passes promtool, and replaces a file in one step" {
	sim_add a job_us=10000 engines/copy/job_us=100 regions/vram/total_bytes=8192 \
		regions/vram/used_bytes=4096
	echo powersave >"$(sim_devfreq a)/governor"
	echo 600000000 >"$(sim_devfreq a)/max_freq"
	id="bus_id=\"$(sim_bus a)\""
	mkdir textfile
	echo old >textfile/drm.prom
	exec {reader}<textfile/drm.prom

	drmtelem watch "${ours[@]}" -n 3 --json >before
	drmtelem metrics "${ours[@]}" -o textfile/drm.prom
	drmtelem get "${ours[@]}" --json >>before
	[[ $(cat <&"$reader") == old && $(ls -A textfile) == drm.prom ]]

	for series in "drm_device_info{$id,card=\"$(sim_card a)\",driver=\"drm_telemetry_sim\"} 1" \
		"drm_frequency_hertz{$id} 200000000" "drm_frequency_limit_hertz{$id} 600000000" \
		"drm_suspended{$id} 0" "drm_memory_used_bytes{$id,region=\"vram\"} 4096" \
		"drm_memory_size_bytes{$id,region=\"vram\"} 8192" "drm_busy_cycles_total{$id} " \
		"drm_engine_busy_seconds_total{$id,engine=\"copy\"} 0."; do
		contains $'\n'"$series" textfile/drm.prom
	done
	[[ $(<textfile/drm.prom) =~ drm_busy_seconds_total\{$id\}\ ([0-9]+\.[0-9]{9}) ]]
	check '.[-2].busy_ns - 1 <= $s * 1e9, $s * 1e9 <= .[-1].busy_ns + 1' before \
		--argjson s "${BASH_REMATCH[1]}"
	promtool check metrics <textfile/drm.prom
}

@test "metrics leaves the old file whole when the disk is full" {
	sim_add a
	mkdir disk
	run -0 unshare --mount bash -c 'mount -t tmpfs -o size=4k none disk && echo old >disk/drm.prom
		drmtelem metrics -o disk/drm.prom; echo "status $?" disk/* "$(<disk/drm.prom)"'
	[[ ${lines[0]} == 'drmtelem: cannot write disk/drm.prom: No space left on device; free'* ]]
	[[ ${lines[1]} == 'status 1 disk/drm.prom old' ]]
}
