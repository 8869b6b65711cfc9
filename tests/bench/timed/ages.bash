# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154
# How old a window is when each monitor first has it

for monitor in library trace poll-age; do
	steady "timed-$monitor" $monitor 1
done
