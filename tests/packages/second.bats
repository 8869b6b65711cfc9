#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The second boot of tests/packages/run: the new kernel, and a purge.

load guest

@test "on the second kernel, the service starts at boot and loads the rebuilt module" {
	[[ $(uname -r) == "$SECOND" ]]
	wait_until serves
	[[ -e $ACCESS && $(unit NRestarts) == 0 ]]
}

@test "a purge leaves no file, unit, process, DKMS state or module" {
	eval "$(example install.rst 'apt purge')"

	run -1 pgrep drmtelem
	[[ ! -e /sys/module/drm_telemetry ]]
	run -0 --separate-stderr dkms status
	[[ ! $output ]]
	run -0 systemctl list-units --all
	[[ $output != *drmtelem* ]]
	run -0 dpkg --list
	[[ $output != *drmtelem* ]]
	run -0 find / /run -xdev -iname '*drm*telem*'
	[[ ! $output ]]
	run -1 grep -l 'drm.\?telem' /lib/modules/*/modules.{alias,dep} /etc/ld.so.cache
}
