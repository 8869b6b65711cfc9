# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2016
# What the kernel does about drm.telemetry_access.

load helpers

# The module has no files, and refuses perfmon where the kernel cannot filter a multicast.
what_applies() {
	if [[ ! $MODULE ]]; then
		cat
	elif [[ $KERNEL == 6.1 ]]; then
		sed -E 's/( +[a-z_]+){2}$//; s/^perfmon root.*/perfmon refused/; /^perfmon [^r]/d'
	else
		sed -E 's/( +[a-z_]+){2}$//'
	fi
}

# bats test_tags=module,short
@test "each setting admits exactly whom it should, on every way in" {
	reads host "$ACCESS"
	sim_add gpu regions/vram/total_bytes=1048576
	mkdir "$SIM/spare"
	files=()
	[[ $MODULE ]] || files=("/sys/class/drm/$(sim_card gpu)/memstat/vram/used_mb"
		"/sys/kernel/debug/dri/$(sim_bus gpu)/gpu_load")

	run -0 access-table "$ACCESS" "$SIM/spare/enabled" "${files[@]}"
	what_applies <<-EOF | diff -b - <(echo "$output")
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

# bats test_tags=module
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

@test "a privileged region reaches only CAP_PERFMON, and each subscriber gets each window once" {
	local user=(setpriv --reuid 65534) memstat who

	sim_add gpu regions/local0/{privileged=1,used_bytes=2097152} regions/system0/used_bytes=1
	memstat=/sys/class/drm/$(sim_card gpu)/memstat
	reads 2 "$memstat/local0/used_mb"
	run -1 "${user[@]}" cat "$memstat"/{system0,local0}/used_mb
	[[ $output == 0$'\n'*'Permission denied' ]]

	echo all >"$ACCESS"
	spawn drmtelem watch -d drm_telemetry_sim --json >root
	spawn "${user[@]}" drmtelem watch -d drm_telemetry_sim --json >user
	spawn unshare --user --map-root-user --net drmtelem watch -d drm_telemetry_sim --json >guest
	for who in root user guest; do
		wait_until has_lines 6 "$who"
		check 'map(select(.type == "sample")) | (map(.seq) | . == unique),
			all(.regions | keys == (if $who == "root" then ["local0"] else [] end) +
				["system0"])' "$who" --arg who "$who"
	done

	run -0 drmtelem get -d drm_telemetry_sim --json
	check '.[0].regions.local0.used_bytes == 2097152'
	run -0 "${user[@]}" drmtelem get -d drm_telemetry_sim --json
	check '.[0].regions | keys == ["system0"]'
}

@test "the advice on a refusal fits the setting and the caller" {
	run -1 unshare --net drmtelem list
	[[ $output == *"=host "*"; run it in the host's network namespace, "*"'all' to $ACCESS" ]]
	[[ $output != *"'host'"* && $output != *setcap* ]]
	run -1 unshare --net --mount bash -c 'mount -t tmpfs none /sys/module && drmtelem list'
	[[ $output == *"'all' to the host's /sys/module/drm*/parameters/telemetry_access" ]]

	echo perfmon >"$ACCESS"
	run -1 unshare --net drmtelem list
	[[ $output == *"=perfmon "*"as root in the host's network namespace, "*"'all' to $ACCESS" ]]
	[[ $output != *"'host'"* && $output != *setcap* ]]
	run -1 setpriv --reuid 65534 drmtelem list
	[[ $output == *"setcap cap_perfmon=ep /"*"/bin/drmtelem' "*libexec*"'host' to $ACCESS" ]]
	run -1 setpriv --reuid 65534 drmtelem perfetto -o -
	[[ $output == *"setcap cap_perfmon=ep /"*"/libexec/drmtelem/drmtelem-perfetto' "* ]]
}
