#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# drmtelem serve --cgroups on Debian's kernel, since the patched test kernels have no cgroups.
# shellcheck disable=SC2154
# bats file_tags=module

load helpers
load ../guest/serve

teardown() {
	sim_teardown
	rmdir cgroup/job.scope
	umount cgroup
}

# serve_with CAPABILITY...: as a user with only these, and wait for the first scan.
serve_with() {
	local caps

	printf -v caps ',+%s' "${@#CAP_}"
	rm -f log
	serve setpriv --reuid 61234 --regid 61234 --clear-groups --no-new-privs \
		--{bounding-set,inh-caps,ambient-caps}="-all${caps,,}" \
		drmtelem serve --listen 127.0.0.1:0 --cgroups --cgroup-interval 200ms
	wait_until scrape_has drm_cgroup_processes_hidden
}

scrape_has() {
	answers 200 && [[ $reply =~ $1 ]]
}

@test "the drop-in's capabilities show another user's cgroup, and each of them is needed" {
	local granted cap labels

	mkdir cgroup
	mount -t cgroup2 none cgroup
	mkdir cgroup/job.scope
	sim_add a "${FRAMES[@]}"
	exec 7<>"/dev/dri/$(sim_card a)"
	spawn setpriv --reuid 1000 --regid 1000 --clear-groups sleep 1000
	exec 7>&-
	echo $! >cgroup/job.scope/cgroup.procs
	read -ra granted < <(sed -n 's/^AmbientCapabilities=//p' \
		"$BATS_TEST_DIRNAME/../../tools/drmtelem/dist/cgroups.conf.in")
	((${#granted[@]} == 2))

	for cap in "${granted[@]}"; do
		serve_with "$cap"
		[[ $reply == *'hidden{reason="permission"} 1'* && $reply != *job.scope* ]]
		contains cgroups.conf log
		kill "${spawned[-1]}"
	done

	serve_with "${granted[@]}"
	labels="bus_id=\"$(sim_bus a)\",cgroup=\"/job.scope\",engine=\"gpu\""
	wait_until scrape_has "drm_cgroup_busy_seconds_total.$labels. [0.]*[1-9]"
	[[ $reply == *'hidden{reason="permission"} 0'* ]]
	run ! contains hidden log
}
