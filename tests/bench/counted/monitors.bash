# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154
# The CPU time of each monitor, and of the whole system while it runs

steady idle none 0
for monitor in floor library open watch pread trace recv recv-write; do
	steady $monitor $monitor 1
done
steady library4 library 4
steady open4 open 4
