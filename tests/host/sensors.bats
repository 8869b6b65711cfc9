#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# Temperature, power and model, from a made-up /sys. The mock kernel has the devices card1, on
# gpu.odd, and card2, on gpu.even. tests/guest/sensors.bats shows that a real device sleeps.
# shellcheck disable=SC2016,SC2154

load cli

odd=sys/devices/gpu.odd
# A sample for read-sensors: a saturated second that has just ended
BUSY='100 1000 0 0'

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	device card1 gpu.odd pci
}

# put DIR FILE=VALUE...
put() {
	local setting file

	for setting in "${@:2}"; do
		file=$1/${setting%%=*}
		[[ -d ${file%/*} ]] || mkdir -p "${file%/*}"
		printf '%b\n' "${setting#*=}" >"$file"
	done
}

# device NAME PATH BUS: a DRM device whose parent is sys/devices/PATH, and cannot sleep.
device() {
	local class=sys/class/drm

	[[ $1 != accel* ]] || class=sys/class/accel
	mkdir -p "$class/$1" "sys/bus/$3" "sys/devices/$2"
	ln -sfn "/sys/devices/$2" "$class/$1/device"
	ln -sfn "/sys/bus/$3" "sys/devices/$2/subsystem"
	put "sys/devices/$2/power" runtime_status=active control=on
}

# hwmon FILE=VALUE...: replace the sensors of card1.
hwmon() {
	rm -rf "$odd/hwmon"
	put "$odd/hwmon/hwmon4" "$@"
}

sleepy() {
	put "$odd/power" control=auto autosuspend_delay_ms=1000
}

# Run a command on ./sys and ./pci.ids. The network namespace keeps the real family away.
inside() {
	local user=()

	((EUID == 0)) || user=(--map-root-user)
	unshare "${user[@]}" --mount --net sh -c 'mount --bind sys /sys &&
		mount -t tmpfs none /usr/share && mkdir /usr/share/hwdata &&
		{ [ ! -f pci.ids ] || cp pci.ids /usr/share/hwdata; } && exec "$@"' - "$@"
}

# gets FIELDS EXPECTED: "get" prints that CSV for card1.
gets() {
	run -0 inside mock-drmtelem get -d card1 --csv --no-header --fields "$1"
	echo "$output"
	[[ $output == "$2" ]]
}

# reads EXPECTED SAMPLE [ARG...]: read-sensors prints that, by default for card1.
reads() {
	local device=("${@:3}")

	(($# > 2)) || device=(card1 gpu.odd xe gpu)
	run -0 inside read-sensors "${device[@]}" <<<"$2"
	echo "$2: $output"
	[[ $output == "$1" ]]
}

# counts FILE FIRST SECOND: make FILE a counter that gives FIRST when it is first read.
counts() {
	rm -f "$1"
	mkfifo "$1"
	echo "$3" >second
	timeout 60 sh -c '{ mv second "$1" && echo "$2"; } >"$1"' - "$@" 3>&- &
}

@test "each driver's files give its temperature and power" {
	local both=temperature_celsius,power_watts

	hwmon name=amdgpu temp1_input=45000 temp2_input=61000 power1_average=35123000 power1_input=1
	gets $both 45.0,35.123
	hwmon name=amdgpu temp2_input=61000 temp3_input=70000 power1_input=550000000
	gets $both 61.0,550.000
	# A file that exists, but cannot be read
	mkdir "$odd/hwmon/hwmon4/power1_average"
	gets $both 61.0,550.000
	hwmon name=radeon temp1_input=-12500
	gets $both -12.5,
	hwmon name=nouveau temp1_input=52000 power1_input=18000000 power1_max=90000000
	gets $both 52.0,18.000
	hwmon name=HL225 temp1_input=30000 power1_input=95000
	reads '30 nan' "$BUSY" card1 gpu.odd habanalabs gpu
}

@test "an error code in place of a value is unknown" {
	hwmon name=nouveau temp1_input=-22 power1_input=-19
	gets temperature_celsius,power_watts ,
	hwmon name=radeon temp1_input=511000 power1_input=many
	gets temperature_celsius,power_watts ,
}

@test "an energy counter gives the power, unless it wraps, jumps, stands still or fails" {
	local pair

	# The readings are 0.1 s apart, or more on a slow machine.
	hwmon name=xe temp2_input=48000 temp3_input=60000
	counts "$odd/hwmon/hwmon4/energy2_input" 7000000000 7005000000
	run -0 inside mock-drmtelem get -d card1 --json
	holds '.[0] | .temperature_celsius == 48, .power_watts > 5, .power_watts <= 50'

	hwmon name=i915
	put "$odd/hwmon/hwmon10" name=i915_gt0 energy1_input=5
	counts "$odd/hwmon/hwmon4/energy1_input" 1000000 6000000
	run -0 inside mock-drmtelem get -d card1 --json
	holds '.[0] | .temperature_celsius == null, .power_watts > 5, .power_watts <= 50'

	for pair in 2147000000,4000000 1000000,262144000000 5000000,5000000 0,5000000; do
		counts "$odd/hwmon/hwmon4/energy1_input" "${pair%,*}" "${pair#*,}"
		gets power_watts ''
	done
}

@test "a device that can sleep is read only right after work" {
	local sample

	hwmon temp1_input=45000 power1_input=9000000
	sleepy
	reads '45 9' "$BUSY"
	# Idle; unknown load; work long ago; a brief job somewhere in a second; work, then a sleep
	for sample in '0 50 0 0' 'nan 50 0 0' '100 50 900 0' '1 1000 0 0' '100 50 0 1'; do
		reads 'nan nan' "$sample"
	done
	# An idle window does not use up the turn of the busy one that follows it.
	reads $'nan nan\n45 9' $'0 50 0 0\n'"$BUSY"
	put "$odd/power" runtime_status=suspended
	reads 'nan nan' "$BUSY"
}

@test "a device that cannot sleep shows its idle temperature" {
	local port=$odd/drm/card1/card1-DP-1 setting

	hwmon temp1_input=38000
	for setting in control=on runtime_status=unsupported autosuspend_delay_ms=-1; do
		put "$odd/power" runtime_status=active control=auto autosuspend_delay_ms=1000 "$setting"
		reads '38 nan' '0 50 0 0'
	done

	sleepy
	put "$port" enabled=enabled dpms=On
	reads '38 nan' '0 50 0 0'
	put "$port" enabled=enabled dpms=Off
	reads 'nan nan' '0 50 0 0'
	put "$port" enabled=disabled dpms=On
	reads 'nan nan' '0 50 0 0'
}

@test "values outlast a gap between frames, but not a sleep, nor idleness" {
	local line

	hwmon temp1_input=45000 power1_input=9000000
	sleepy
	reads $'45 9\n45 9\nnan nan' "$BUSY"$'\n0 20 0 1\n0 900 0 1'

	coproc inside read-sensors card1 gpu.odd xe gpu 3>&-
	echo "$BUSY" >&"${COPROC[1]}"
	read -r line <&"${COPROC[0]}"
	[[ $line == '45 9' ]]
	for _ in {1..300}; do
		[[ $line == '45 9' ]] || break
		sleep 0.2
		echo '0 50 0 0' >&"${COPROC[1]}"
		read -r line <&"${COPROC[0]}"
	done
	[[ $line == 'nan nan' ]]
}

@test "one child makes all of a device's reads, and gets new values" {
	local line children

	hwmon temp1_input=45000
	coproc inside read-sensors card1 gpu.odd "driver-$$" gpu 3>&-
	echo "$BUSY" >&"${COPROC[1]}"
	read -r line <&"${COPROC[0]}"
	[[ $line == '45 nan' ]]
	children=$(pgrep -f "^read-sensors .* driver-$$ ")
	[[ $(wc -l <<<"$children") == 2 ]]

	put "$odd/hwmon/hwmon4" temp1_input=46000
	for _ in {1..300}; do
		[[ $line != '46 nan' ]] || break
		sleep 0.2
		echo "$BUSY" >&"${COPROC[1]}"
		read -r line <&"${COPROC[0]}"
	done
	[[ $line == '46 nan' && $(pgrep -f "^read-sensors .* driver-$$ ") == "$children" ]]
}

@test "a sensor that hangs leaves the other device and the other figures whole" {
	hwmon name=amdgpu
	mkfifo "$odd/hwmon/hwmon4/temp1_input"
	device card2 gpu.even pci
	put sys/devices/gpu.even/hwmon/hwmon0 temp1_input=50000
	run -0 inside mock-drmtelem get --json
	holds 'map([.device, .load_percent, .temperature_celsius]) ==
	       [["card1", 40, null], ["card2", 40, 50]]'
}

@test "a device does not get the sensors of another that has taken its name" {
	hwmon temp1_input=45000
	reads 'nan nan' "$BUSY" card1 gpu.gone xe gpu
}

@test "a SoC's GPU and NPU each get the hottest of their own thermal zones" {
	local zone=sys/class/thermal/thermal_zone asleep='0 900 0 1'

	put "${zone}0" type=cpu-thermal temp=90000
	put "${zone}1" type=gpuss0-thermal temp=51000
	put "${zone}12" type=gpuss1-thermal temp=53500
	put "${zone}2" type=gpu-top-thermal temp=-274000
	device card0 soc.gpu platform
	device accel0 soc.npu platform
	put sys/devices/soc.gpu/power runtime_status=suspended control=auto

	reads $'53.5 nan\n53.5 nan' "$asleep"$'\n'"$asleep" card0 soc.gpu msm gpu
	reads 'nan nan' "$BUSY" accel0 soc.npu rocket gpu
	reads 'nan nan' "$BUSY" card0 soc.gpu vc4 display
	reads 'nan nan' "$BUSY" card0 soc.gpu exynos loadless
	reads 'nan nan' "$BUSY" card1 gpu.odd qxl gpu

	put "${zone}3" type=npu-thermal temp=47000
	reads '47 nan' "$BUSY" accel0 soc.npu rocket gpu
	mkdir -p sys/bus/platform/drivers/etnaviv-gpu/ff100000.npu
	reads '47 nan' "$BUSY" card0 soc.gpu etnaviv gpu
	mkdir sys/bus/platform/drivers/etnaviv-gpu/38000000.gpu
	reads '53.5 nan' "$BUSY" card0 soc.gpu etnaviv gpu
}

database() {
	printf '%b\n' '# A comment' '1002  Advanced Micro Devices, Inc. [AMD/ATI]' \
		'\t164e  Raphael' '\t\t17aa 0001  ThinkCentre' '# Another' '' \
		'\t67df  Ellesmere [Radeon RX 470/480/570/580]' '\t\t1462 3418  Radeon RX 580 Armor' \
		'\t6fff  Last' '\t\t1462 0002  Radeon of another chip' \
		'1af4  Red Hat, Inc.' '\t0010  Not a virtio id' '\t7000  Of another vendor' >pci.ids
	printf '\t1050  Virtio "1.0" GPU' >>pci.ids
}

# pci VENDOR DEVICE SUBSYSTEM-VENDOR SUBSYSTEM-DEVICE
pci() {
	put "$odd" "vendor=0x$1" "device=0x$2" "subsystem_vendor=0x$3" "subsystem_device=0x$4"
}

@test "the model is the card's name in the PCI database, or else the chip's" {
	pci 1002 67df 1462 3418
	gets model ''
	database
	gets model 'Radeon RX 580 Armor'
	pci 1002 67df 1462 0002
	gets model 'Radeon RX 470/480/570/580'
	pci 1002 164e 17aa 0001
	gets model Raphael
	pci 1002 7000 0000 0000
	gets model ''
}

@test "a virtio device has its transport's model, and a SoC's device its compatible string" {
	database
	pci 1af4 1050 1af4 1100
	device card2 gpu.odd/gpu.even virtio
	put "$odd/gpu.even" vendor=0x1af4 device=0x0010
	run -0 inside mock-drmtelem list --json
	holds 'map(.model) == ["Virtio \"1.0\" GPU", "Virtio \"1.0\" GPU"]'

	device card1 gpu.odd platform
	put "$odd" 'of_node/compatible=rockchip,rk3588-mali\0arm,mali-valhall-csf\0'
	gets model '"rockchip,rk3588-mali"'
}

@test "get and list read neither sensors nor the database for fields that were not asked for" {
	local command

	database
	pci 1002 67df 1462 3418
	hwmon temp1_input=45000
	# LeakSanitizer does not work under strace.
	export ASAN_OPTIONS=detect_leaks=0
	for command in get list; do
		inside strace -o calls -e %file mock-drmtelem $command
		grep -q pci.ids calls
		inside strace -o calls -e %file mock-drmtelem $command --fields device
		run ! grep -E 'pci.ids|hwmon' calls
	done
}

@test "tables and metrics show the sensors and the model only where they are known" {
	run -0 inside mock-drmtelem get
	[[ ${lines[0]} == *FREQ*MEMORY && ${lines[0]} != *TEMP* && ${lines[0]} != *POWER* ]]
	run -0 inside mock-drmtelem metrics
	[[ $output != *drm_model_info* && $output != *celsius* && $output != *watts* ]]

	database
	pci 1af4 1050 1af4 1100
	hwmon temp1_input=-5000 power1_input=12500000
	run -0 inside mock-drmtelem get
	[[ ${lines[0]} == *FREQ*TEMP*POWER*MODEL && ${lines[2]} == card2*-*-*- ]]
	[[ ${lines[1]} == *' -5C '*' 12.5W '*' Virtio "1.0" GPU' ]]
	run -0 inside mock-drmtelem list
	[[ ${lines[0]} == *MODEL && ${lines[1]} == *' Virtio "1.0" GPU' ]]

	inside mock-drmtelem metrics >scrape
	promtool check metrics <scrape
	diff - <(grep -E '^drm_(model|temperature|power)' scrape) <<-'END'
		drm_temperature_celsius{bus_id="gpu.odd"} -5.0
		drm_power_watts{bus_id="gpu.odd"} 12.500
		drm_model_info{bus_id="gpu.odd",model="Virtio \"1.0\" GPU"} 1
	END
}
