#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# Devices without telemetry, in a /sys/class that is made up. tests/stock has a real one.
# shellcheck disable=SC2016,SC2154
# bats file_tags=plain

load helpers

# fake BUS-ID DRIVER NODE...
fake() {
	local parent=$PWD/devices/$1 class=drm node

	[[ $3 != accel* ]] || class=accel
	mkdir -p "class/$class" "drivers/$2" "$parent/$class"
	ln -s "$PWD/drivers/$2" "$parent/driver"
	for node in "${@:3}"; do
		mkdir "$parent/$class/$node"
		ln -s "$parent" "$parent/$class/$node/device"
		ln -s "$parent/$class/$node" "class/$class/"
	done
}

# drmtelem, with that /sys/class
faked=(unshare --mount sh -c 'mount --bind class /sys/class && exec drmtelem "$@"' -)

no_support='has no telemetry: its driver has no telemetry support in this kernel'

polling() {
	[[ $(<"/proc/$1/wchan") == *poll* ]]
}

@test "list names each GPU without telemetry on stderr, and displays only for people" {
	sim_add a
	fake "$(sim_bus a)" listed "$(sim_card a)" renderD170
	fake 0000:01:00.0 nvidia card50 card50-DP-1 renderD180
	fake npu.0 npu accel9
	fake lcd.0 lcd card51

	run -0 --separate-stderr "${faked[@]}" list --json
	[[ $output == "$(drmtelem list --json)" && ${#stderr_lines[@]} == 2 ]]
	[[ ${stderr_lines[0]} == "drmtelem: accel9 (npu, npu.0) $no_support" ]]
	[[ ${stderr_lines[1]} == 'drmtelem: card50 (nvidia, 0000:01:00.0) has no '*nvidia-smi* ]]
	run -0 --separate-stderr "${faked[@]}" list
	[[ ${stderr_lines[2]} == 'drmtelem: display only, with no GPU to report: card51 (lcd, lcd.0)' ]]
	run -0 --separate-stderr "${faked[@]}" list -d drm_telemetry_sim
	[[ ! $stderr ]]
}

@test "each way to name such a device gets the reason, from each command that needs telemetry" {
	fake gpu.0 plain card50 renderD180
	mknod node c 226 180
	for words in 'get -d card50' 'list -d renderD180' 'watch -d /dev/dri/card50' \
		'metrics -d ./node' 'get -d gpu.0' 'stat -d plain -- true' \
		'perfetto -d card50 -o trace' 'serve -d card50 --listen 127.0.0.1:0' \
		'wait -d card50 --suspended'; do
		# shellcheck disable=SC2086
		run -1 "${faked[@]}" $words
		[[ $output == "drmtelem: card50 (plain, gpu.0) $no_support" ]]
	done
	run -0 "${faked[@]}" clients -d gpu.0 --interval 1ms
	[[ $output == 'drmtelem: card50: no process has it open' ]]
	run -124 "${faked[@]}" wait -d card50 --suspended --timeout 0
	[[ $output == *"$no_support" ]]
}

@test "wait names such a device when it appears, and goes on only while another could do" {
	sim_add a job_us=10000
	mkdir class
	spawn "${faked[@]}" wait -d plain --load-below 10 2>alone
	spawn "${faked[@]}" wait -d plain -d "$(sim_bus a)" --load-below 10 --all 2>all
	spawn "${faked[@]}" wait -d plain -d "$(sim_bus a)" --load-below 10 >met 2>either
	wait_until polling "${spawned[0]}"
	fake gpu.0 plain card50 renderD180

	for pid in "${spawned[@]::2}"; do
		wait "$pid" && status=0 || status=$?
		((status == 1))
	done
	wait_until contains "$no_support" either
	sim_set a job_us=0
	wait "${spawned[2]}"
	[[ $(<met) == "$(sim_card a)" && $(<alone) == "$(<either)" && $(<all) == "$(<either)" ]]
}

@test "wait does not fail on a device that is in sysfs before it is in the family" {
	fake gpu.0 late card50 renderD180
	spawn "${faked[@]}" wait -d late --load-above 50 >met 2>said
	# It has looked once. Stopped, it cannot look again, however slow the plugging is.
	wait_until polling $!
	nap 0.1
	kill -STOP $!
	sim_add a driver_name=late job_us=10000
	kill -CONT $!
	wait $!
	[[ $(<met) == "$(sim_card a)" && ! -s said ]]
}
