# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154
# The time that the governor spends in the core, with one subscriber and with a thousand

# arm_probes 1|0: enable or disable the kprobes. Stop the governor's polling meanwhile: if
# code is patched while another CPU runs it, QEMU can keep its translation of the
# breakpoint, and the next call oopses.
arm_probes() {
	local interval=(/sys/class/drm/"$card"/device/devfreq/*/polling_interval) ms status=0

	read -r ms <"${interval[0]}"
	echo 0 >"${interval[0]}"
	echo "$1" >"$tracing/events/bench/enable" || status=1
	echo "$ms" >"${interval[0]}"
	return $status
}

printf '%s drm_telemetry_governor_ran\n' p:bench/enter r:bench/leave >"$tracing/kprobe_events"
arm_probes 1
drmtelem-bench crowd one 1 2
drmtelem-bench crowd thousand 1000 2
arm_probes 0
echo >"$tracing/kprobe_events"
