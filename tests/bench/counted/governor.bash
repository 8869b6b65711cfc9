# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154
# The time that the governor spends in the core, with one subscriber and with a thousand

printf '%s drm_telemetry_governor_ran\n' p:bench/enter r:bench/leave >"$tracing/kprobe_events"
echo 1 >"$tracing/events/bench/enable"
drmtelem-bench crowd one 1 2
drmtelem-bench crowd thousand 1000 2
echo 0 >"$tracing/events/bench/enable"
echo >"$tracing/kprobe_events"
