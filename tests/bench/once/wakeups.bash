# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154
# How often 'drmtelem watch' wakes up when it has little to print

needs_simulator

# wakeups NAME ARG...: print how often 'drmtelem watch ARG...' wakes per second, and how
# many losses it reported.
wakeups() {
	local before

	drmtelem watch --json "${@:2}" >lines &
	sleep 1.5
	before=$(status_field $! voluntary_ctxt_switches)
	sleep 4
	echo "$1.wakeups $((($(status_field $! voluntary_ctxt_switches) - before) * 100 / 4))e-2"
	echo "$1.lost $(grep -c '"lost"' lines)"
	kill $!
	wait $! || true
}

wakeups interval --interval 1s
echo 0 >"$sim/0/job_us"
echo 0 >"$sim/0/autosuspend_ms"
wakeups asleep
echo -1 >"$sim/0/autosuspend_ms"
plug 0 0
