# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2016
# What the kernel does about drm.telemetry_access.

load helpers

@test "each setting admits exactly whom it should, on every way in" {
	reads host "$ACCESS"
	sim_add gpu regions/vram/total_bytes=1048576
	mkdir "$SIM/spare"

	run -0 access-table "$SIM/spare/enabled" \
		"/sys/class/drm/$(sim_card gpu)/memstat/vram/used_mb" \
		"/sys/kernel/debug/dri/$(sim_bus gpu)/gpu_load"
	diff -b - <(echo "$output") <<-EOF
		setting who         query dump mgmt sample memstat gpu_load
		perfmon root        yes   yes  yes  yes    yes     yes
		perfmon user        no    no   no   no     no      no
		perfmon perfmon     yes   yes  yes  yes    yes     yes
		perfmon userns-root no    no   no   no     no      no
		perfmon other-netns no    no   no   no     no      no
		host    root        yes   yes  yes  yes    yes     yes
		host    user        yes   yes  yes  yes    yes     yes
		host    perfmon     yes   yes  yes  yes    yes     yes
		host    userns-root yes   yes  yes  yes    yes     yes
		host    other-netns no    no   no   no     no      no
		all     root        yes   yes  yes  yes    yes     yes
		all     user        yes   yes  yes  yes    yes     yes
		all     perfmon     yes   yes  yes  yes    yes     yes
		all     userns-root yes   yes  yes  yes    yes     yes
		all     other-netns yes   yes  yes  yes    yes     yes
	EOF
}

@test "the setting takes only its three values, and only from root" {
	run ! bash -c "echo everybody >$ACCESS"
	[[ $output == *'Invalid argument' ]]
	run ! setpriv --reuid 65534 bash -c "echo all >$ACCESS"
	reads host "$ACCESS"
}

@test "tightening the setting ends a dump that is under way, with the reason" {
	# Enough that they cannot share a datagram
	sim_add_full 4

	echo all >"$ACCESS"
	run -0 unshare --net requests dump "echo host >$ACCESS"
	check 'length > 1, length < 5, .[-1].end == "EPERM",
		(.[-1].extack | contains("drm.telemetry_access"))'
}
