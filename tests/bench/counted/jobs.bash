# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154
# The cost of an empty drm_sched job with nobody listening, without telemetry and with it.
# The CPU never idles while the jobs run, so the time that they take is all the CPU time that
# they cause. See tests/stock/modules/sim_empty.c.
#
# In the series, "without" is a scheduler that has no engine. It still tests for one at each job.

needs_simulator

# time_jobs SUBJECT: print the nanoseconds for each job, alone and in a full ring.
# Each is the median of five runs, because the first run after a modprobe can be off by 0.5%,
# which is a quarter of what telemetry may cost.
time_jobs() {
	local jobs=20000 pattern file ns

	for pattern in alone full; do
		file=/sys/module/sim_empty/parameters/$pattern
		ns=$(for _ in {1..5}; do echo $jobs >$file && cat $file; done | sort -n | sed -n 3p)
		echo "$1.$pattern $((ns * 10 / jobs))e-1"
	done
}

unplug 0 0

[[ $kernel == series ]] || rmmod drm_telemetry
modprobe sim_empty engine=0
time_jobs bare-job
rmmod sim_empty

[[ $kernel == series ]] || modprobe drm_telemetry
modprobe sim_empty
time_jobs job
if ! drmtelem get --json | grep -q '"render":{[^}]*"busy_ns":[1-9]'; then
	echo "measure: telemetry did not count the empty jobs" >&2
	exit 1
fi
rmmod sim_empty

plug 0 0
