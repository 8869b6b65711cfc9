# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2016
# YNL, the kernel's own netlink client, must be able to use the family from our spec alone.
# bats file_tags=plain

load helpers

ynl() {
	local cli=("$KERNEL_SOURCE"/tools/net/ynl/{,pyynl/}cli.p[y])

	[[ -e ${cli[0]} ]] || cli=("${cli[1]}")
	/usr/bin/python3 -B "${cli[0]}" --no-schema --output-json \
		--spec "$BATS_TEST_DIRNAME/../../Documentation/netlink/specs/drm_telemetry.yaml" "$@"
}

@test "YNL decodes the same devices and samples as drmtelem" {
	sim_add gpu job_us=4000 engines/render/job_us=2000 engines/copy/capacity=2 \
		regions/vram/used_bytes=5000000000 regions/vram/total_bytes=8589934592 \
		regions/gtt/used_bytes=4096
	sim_add npu accel=1 source=none
	devfreq=$(sim_devfreq gpu)

	# Stop the polling and end one last window with a new limit, so that YNL and drmtelem
	# both get that window.
	echo 3600000 >"$devfreq/polling_interval"
	nap 0.3
	echo 800000000 >"$devfreq/max_freq"
	ynl --dump dev-get >devs
	ynl --dump sample-get >samples
	drmtelem list --json >listed
	run -0 drmtelem watch --json -n 1 -d "$(sim_bus gpu)"

	check '.[0] as $ours | $samples[0][0] |
		.seq == $ours.seq, ."timestamp-ns" == $ours.timestamp_ns,
		."window-ns" == $ours.window_ns, ."window-busy-ns" == $ours.window_busy_ns,
		."busy-ns" == $ours.busy_ns, ."busy-ns" > 0, ."busy-cycles" == $ours.busy_cycles,
		."freq-hz" == $ours.freq_hz, ."freq-limit-hz" == $ours.freq_limit_hz,
		."freq-limit-hz" == 8e8, ."busy-source" == $ours.busy_source, ."busy-source" == "counter",
		."suspended-ns" == $ours.suspended_ns, ."unseen-ns" == $ours.unseen_ns,
		(.engine | map([.name, .capacity // 1, ."window-busy-ns", ."busy-ns"])) ==
			($ours.engines | to_entries |
				map([.key, .value.capacity, .value.window_busy_ns, .value.busy_ns])),
		(.region | map({ (.name): { used_bytes: ."used-bytes", total_bytes: ."total-bytes" } }) |
			add == $ours.regions, add.vram.used_bytes == 5e9)
	' '' --slurpfile samples samples
	check 'sort_by(.bus_id) | $devs[0] as [$gpu, $npu] |
		(.[0] | .bus_id == $gpu."bus-id", .driver == $gpu.driver,
			.device == "card\($gpu."primary-minor")", .period_ns == $gpu."period-ns",
			.freq_min_hz == $gpu."freq-min-hz", .freq_max_hz == $gpu."freq-max-hz"),
		.[1].device == "accel\($npu."accel-minor")",
		($npu | keys == ["accel-minor", "bus-id", "driver", "id", "period-ns"]),
		($samples[0][1] | keys ==
			["id", "region", "seq", "suspended-ns", "timestamp-ns", "window-ns"])
	' listed --slurpfile devs devs --slurpfile samples samples
}

@test "joining the group is all that YNL has to do to get samples" {
	sim_add gpu source=counter job_us=10000
	run -0 ynl --subscribe sample --sleep 2
	check 'flatten | length > 2, all(.name == "sample-ntf"),
		(map(.msg) | all(."window-busy-ns" == ."window-ns"),
			(pairs | all(.[1].seq == .[0].seq + 1)))'
}
