# SPDX-License-Identifier: GPL-2.0-only
# memstat in sysfs, and gpu_load in debugfs.

load helpers

views_of() {
	local card

	card=$(sim_card "$1")
	memstat=/sys/class/drm/$card/memstat
	gpu_load=/sys/kernel/debug/dri/${card#card}/gpu_load
}

@test "memstat has whole MiB, read afresh, and no total where none is known" {
	sim_add gpu regions/vram/used_bytes=$((3 * 1048576 - 1)) \
		regions/vram/total_bytes=$((120 << 30)) regions/gtt/used_bytes=$((5 << 30))
	views_of gpu

	reads 2 "$memstat/vram/used_mb"
	reads 122880 "$memstat/vram/total_mb"
	reads 5120 "$memstat/gtt/used_mb"
	[[ ! -e $memstat/gtt/total_mb ]]

	sim_set gpu regions/vram/total_bytes=1048576
	reads 1 "$memstat/vram/total_mb"
	sim_set gpu fault=regions
	run -1 cat "$memstat/vram/used_mb"
	[[ $output == *'No data available' ]]
}

load_is() {
	local line

	read -r line <"$gpu_load"
	[[ $line =~ ^busy_time_ns:\ ([0-9]+)\ \ idle_time_ns:\ ([0-9]+)\ \ gpu_load:\ ([0-9]+)%$ ]]
	set -- "$1" "${BASH_REMATCH[@]:1}"
	(($2 > 0 && $4 == $1 && $4 == 100 * $2 / ($2 + $3)))
}

@test "gpu_load has the last window, the busiest engine's if need be, and zeros in a sleep" {
	sim_add gpu job_us=405 period_us=1000
	views_of gpu
	wait_until load_is 40

	sim_set gpu job_us=0 autosuspend_ms=0
	wait_until reads 'busy_time_ns: 0  idle_time_ns: 0  gpu_load: 0%' "$gpu_load"

	sim_add engines source=none period_us=1000 engines/a/job_us=100 engines/b/job_us=705
	views_of engines
	wait_until load_is 70

	sim_add memory source=none
	views_of memory
	run -1 cat "$gpu_load"
	[[ $output == *'No data available' ]]
}

@test "a reader that holds a file open across an unplug gets an error" {
	sim_add gpu regions/vram/total_bytes=1048576
	views_of gpu
	exec {used}<"$memstat/vram/used_mb" {load}<"$gpu_load"
	sim_set gpu enabled=0

	run -1 cat <&"$used"
	[[ $output == *'No such device' ]]
	run -1 cat <&"$load"
	[[ $output == *'Input/output error' ]]
}
