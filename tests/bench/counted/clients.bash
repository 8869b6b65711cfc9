# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154
# "drmtelem clients" with 2,000 DRM files and with 20,000. Each client has ten, and sleeps.

((round == 1)) || exit 0

for count in 200 2000; do
	drmtelem-bench among $count 15 $count 10 0 "/dev/dri/$card" \
		drmtelem-bench command "clients${count}0" drmtelem clients
done
