# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154
# The system calls of 'drmtelem watch --json', and how many of them are writes

needs_simulator

drmtelem watch --json >lines &
sleep 1
echo "common_pid == $!" >"$tracing/events/raw_syscalls/filter"
trace raw_syscalls:sys_enter sleep 2 |
	awk '/sys_enter: NR/ { all++ } /sys_enter: NR 1 / { writes++ }
		END { print "watch.syscalls", all; print "watch.writes", writes }'
echo 0 >"$tracing/events/raw_syscalls/filter"
kill $!
wait $! || true
