# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154
# The delay of a runtime resume, with and without niced processes that query the device

needs_simulator

echo 0 >"$sim/0/job_us"
echo 0 >"$sim/0/autosuspend_ms"
until [[ $(<"/sys/class/drm/$card/device/power/runtime_status") == suspended ]]; do sleep 0.1; done
drmtelem-bench resume 18 "$card"
echo -1 >"$sim/0/autosuspend_ms"
plug 0 0
