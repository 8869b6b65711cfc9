# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154
# record and watch --json, with their children, on a GPU that has hwmon. Its one client has ten
# descriptors and wakes four times a second. A short run's cost is taken from a long run's, which
# leaves out starting and ending.

needs_simulator

set_hwmon() {
	unplug 0 0
	echo "$1" >"$sim/0/hwmon"
	plug 0 0
}

# per_second SUBJECT ARG...: the CPU time of "drmtelem ARG...", which prints to a file
per_second() {
	local duration

	for duration in 3 63; do
		drmtelem-bench among 1 10 1 1 1 "/dev/dri/$card" drmtelem-bench command "$1" \
			sh -c 'exec drmtelem "$@" >lines' - "${@:2}" --duration ${duration}s
	done | awk '/\.cpu / { cpu[n++] = $2; name = $1 }
		END { printf "%s_per_s %.1f\n", name, (cpu[1] - cpu[0]) / 60 }'
}

set_hwmon power
per_second watch-json watch --json
per_second record record -o -
for text in '"type":"cpu"' '"type":"client"' '"power_watts":[0-9]'; do
	(($(grep -c "$text" lines) >= 60)) || { echo "record wrote too few $text" >&2; exit 1; }
done
per_second record-no-clients record -o - --no-clients
drmtelem-bench context bare-context 60 /proc/self/{fdinfo/3,stat,cmdline} \
	"/sys/class/drm/$card/device"/{power/runtime_status,hwmon/*/{temp1,power1}_input} \
	3<>"/dev/dri/$card"
set_hwmon none
