# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The kernel's trace events, as a witness that we did not write.

TRACING=/sys/kernel/tracing

# trace_start EVENT: its timestamps are on the samples' clock.
trace_start() {
	echo mono >$TRACING/trace_clock
	echo "$1" >$TRACING/set_event
}

trace_stop() {
	echo >$TRACING/set_event
}

# The devfreq_monitor events so far, as JSON: when, and the frequency then chosen
governor_decisions() {
	sed -nE 's/.* ([0-9]+\.[0-9]+): devfreq_monitor: .* freq=([0-9]+) .*/{"s":\1,"hz":\2}/p' \
		$TRACING/trace
}
