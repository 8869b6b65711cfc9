# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Helpers to read the kernel's trace events, which are an independent check on our figures.

TRACING=/sys/kernel/tracing

# trace_start EVENT: start tracing EVENT, with timestamps on the same clock as the samples.
trace_start() {
	echo mono >$TRACING/trace_clock
	echo "$1" >$TRACING/set_event
}

trace_stop() {
	echo >$TRACING/set_event
}

# Print the devfreq_monitor events so far as JSON: the time (s) and the chosen frequency (hz).
governor_decisions() {
	sed -nE 's/.* ([0-9]+\.[0-9]+): devfreq_monitor: .* freq=([0-9]+) .*/{"s":\1,"hz":\2}/p' \
		$TRACING/trace
}
