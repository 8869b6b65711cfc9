# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154
# How old a window is when each monitor first has it

for monitor in library-age trace-age poll-age; do
	steady $monitor $monitor 1
done
