# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2016
# Test each driver's row in module/table.c. The simulator takes the driver's name and its
# schedulers' names. The modules/standin_*.c imitate the driver's other parts.

# bats file_tags=module

load helpers

teardown() {
	local module

	sim_teardown
	[[ ! -e /sys/devices/platform/standin_i915/driver ]] || unbind_i915
	for module in /sys/module/standin_*; do
		rmmod "${module##*/}"
	done
}

unbind_i915() {
	echo standin_i915 >/sys/bus/platform/drivers/standin_i915/unbind
}

# Each line is DRIVER SCHEDULER ENGINE BUSY_SOURCE, with the names in the driver's source.
# ENGINE "-" means that the jobs count only for the whole device. "idle" means that they are
# not GPU work and leave the device idle; "idle+NAME" that they still count for the engine
# NAME.
schedulers() {
	cat <<-EOF
		amdgpu gfx_0.0.0 gfx jobs
		amdgpu comp_1.2.1 compute jobs
		amdgpu sdma1 dma jobs
		amdgpu page0 dma jobs
		amdgpu vcn_dec_0 dec jobs
		amdgpu vcn_enc_0.1 enc jobs
		amdgpu vcn_unified_0 enc jobs
		amdgpu vce1 enc jobs
		amdgpu uvd_enc0 enc_1 jobs
		amdgpu uvd dec jobs
		amdgpu jpeg_dec jpeg jobs
		amdgpu vpe vpe jobs
		amdxdna_accel_driver amdxdna_js - queued
		ethosu 4a900000.npu - jobs
		etnaviv 38000000.gpu - jobs
		lima gp gp jobs
		lima pp pp jobs
		msm ring1 gpu jobs
		panfrost fragment fragment jobs
		panfrost vertex-tiler vertex-tiler jobs
		panfrost pan_js@panfrost-js-0 fragment jobs
		panfrost pan_js@panfrost-js-1 vertex-tiler jobs
		panthor panthor-queue-4-1-0 panthor queued
		panthor panthor-vm-bind idle queued
		powervr pvr-queue - queued
		rocket fdab0000.npu npu jobs
		v3d v3d_bin bin jobs
		v3d v3d_render render jobs
		v3d v3d_tfu tfu jobs
		v3d v3d_csd csd jobs
		v3d v3d_cache_clean cache_clean jobs
		v3d v3d_cpu idle+cpu jobs
		xe rcs7 rcs queued
		xe bcs0 bcs queued
		xe vcs12 vcs queued
		xe vecs3 vecs queued
		xe ccs5 ccs queued
	EOF
}

# Create a device for each line of schedulers(), and print what it should report.
plug_schedulers() (
	trap - DEBUG # Bats's DEBUG trap costs more than these commands do
	n=0 dirs=()
	while read -r _ scheduler _; do
		dirs+=("$SIM/gpu$n" "$SIM/gpu$((n++))/engines/$scheduler")
	done < <(schedulers)
	mkdir "${dirs[@]}"

	n=0
	while read -r driver scheduler engine source; do
		sim_set gpu$n source=none driver_name="$driver" period_us=250000 \
			"engines/$scheduler/job_us=50000" enabled=1
		read -r bus <"$SIM/gpu$n/bus_id"
		n=$((n + 1))
		echo "\"$bus $driver $engine $source\""
	done < <(schedulers)
)

@test "each driver's schedulers count for the engine that its fdinfo names, and for no other" {
	plug_schedulers >wanted

	run -0 drmtelem watch --json --interval 2s -n 1
	check 'map([.bus_id, .driver,
			([select(.window_busy_ns == 0) | "idle"] +
				(.engines | map_values(select(.window_busy_ns > 0)) | keys) |
				if . == [] then "-" else join("+") end),
			.busy_source] | join(" ")) | (. - $wanted), ($wanted - .) | if . == [] then true else . end
	' '' --slurpfile wanted wanted
}

@test "an idle GPU reads 0 only where its driver cannot have work out of sight" {
	for driver in lima amdxdna_accel_driver nouveau msm; do
		sim_add $driver source=none driver_name=$driver
	done

	# The simulated nouveau has no pushbuf ioctl for the module to probe, and the
	# simulated msm has no Adreno device.
	run -0 drmtelem get --json
	check 'map({ (.driver): .load_percent }) | add ==
		{ lima: 0, amdxdna_accel_driver: null, nouveau: null, msm: null }'
}

@test "a Mali's clock, range and limit are the real ones, and not its OPPs' labels" {
	for driver in panthor lima; do
		name=()
		[[ $driver != lima ]] || name=(name=core)
		sim_add gpu driver_name=$driver
		unload
		modprobe standin_clock owner="$(sim_bus gpu)" "${name[@]}"

		run -0 drmtelem get --json
		check '.[0] | [.freq_hz, .freq_limit_hz, .freq_max_hz] == [85e7, 85e7, 85e7]'
		echo 600000000 >"$(sim_devfreq gpu)/max_freq"
		run -0 drmtelem get --json
		check '.[0].freq_limit_hz == 6e8'

		sim_del gpu
		rmmod standin_clock
	done
}

# bats test_tags=short
@test "under ROCm amdgpu's load is unknown, and it comes back afterwards" {
	modprobe standin_kfd
	running=/sys/module/standin_kfd/parameters/running
	sim_add gpu source=none driver_name=amdgpu
	watch_to all
	wait_until last_line '.load_percent == 0' all

	echo 1 >$running
	more_windows 4 all
	check '.[-3:] | all(.load_percent == null and .engines == {} and .busy_source == "jobs")' all

	echo 0 >$running
	wait_until last_line '.load_percent == 0 and .engines.compute.load_percent == 0' all
}

# bats test_tags=no-family
@test "under nouveau's old GL driver the load is unknown; its memory is found without a buffer" {
	modprobe standin_nouveau
	watch_to all
	wait_until last_line '.load_percent == 0' all
	check 'all(.regions == { vram: { used_bytes: 12345, total_bytes: (1024 * 4096) } })' all

	echo 1 >/sys/module/standin_nouveau/parameters/pushbuf
	more_windows 4 all
	check 'samples | (map(.load_percent == 0) | rindex(true)) as $last |
		.[$last + 1:] | length >= 3, all(.load_percent == null)' all

	# Another card, whose clients all use the scheduler, is not affected.
	sim_add gpu source=none driver_name=nouveau period_us=1000000 \
		engines/nouveau_sched/job_us=1000000
	watch_to other
	echo 1 >/sys/module/standin_nouveau/parameters/pushbuf
	more_windows 6 other
	check 'map(select(.bus_id == $bus))[-1] | .load_percent > 0, .busy_source == "queued"' \
		other --arg bus "$(sim_bus gpu)"
}

@test "after a job without a fence, xe's load is unknown for as long as the device is open" {
	sim_add gpu source=counter driver_name=xe
	exec {node}<"/dev/dri/$(sim_card gpu)"
	watch_to all {node}<&-
	wait_until last_line '.load_percent == 0' all

	echo null >"$(sim_sysfs gpu)/job_fault"
	sim_set gpu job_us=1000
	wait_until last_line '.load_percent == null' all
	sim_set gpu job_us=0
	more_windows 4 all
	last_line '.load_percent == null' all

	exec {node}<&-
	wait_until last_line '.load_percent == 0' all
}

@test "an xe that was open before the module loaded has no load until a job is seen" {
	sim_add gpu source=counter driver_name=xe
	exec {node}<"/dev/dri/$(sim_card gpu)"
	unload
	watch_to all {node}<&-
	more_windows 3 all
	check 'all(.load_percent == null)' all

	sim_set gpu job_us=1000
	wait_until last_line '.load_percent > 0' all
	exec {node}<&-
}

@test "a device with several cores sleeps only while all of them do" {
	# As in rocket, the DRM device is registered before its cores.
	sim_add npu source=none driver_name=rocket
	sim_add second source=none driver_name=rocket
	modprobe standin_cores
	run -0 drmtelem get --json -d "$(sim_bus second)"
	check '.[0] | .suspended == false, .load_percent == null'
	sim_del second

	watch_to all
	wait_until last_line '.suspended' all

	echo on >/sys/devices/platform/rocket.0/power/control
	echo on >/sys/devices/platform/rocket.1/power/control
	echo auto >/sys/devices/platform/rocket.0/power/control
	wait_until reads suspended /sys/devices/platform/rocket.0/power/runtime_status
	more_windows 3 all
	check '.[-2:] | all(.suspended == false and .load_percent == 0)' all

	echo auto >/sys/devices/platform/rocket.1/power/control
	wait_until last_line '.suspended' all
}

# bats test_tags=short,no-family
@test "i915's engines come from its PMU, under either name, and let go of it before it goes" {
	for discrete in 0 1; do
		modprobe standin_i915 discrete=$discrete
		run -0 drmtelem watch --json --interval 2s -n 1
		check '.[0] | .busy_ns == null, .busy_source == "counter", .regions == {},
			(.engines | keys_unsorted == ["render", "copy", "video", "video-enhance"],
				map(.capacity) == [1, 1, 2, 1], .copy.load_percent == 0,
				(.render.load_percent | near(50; 5)), (.video.load_percent | near(37.5; 5)),
				(.["video-enhance"].load_percent | near(25; 5)))'

		# The stand-in WARNs if a perf event is still open, which fails the whole run.
		unbind_i915
		rmmod standin_i915
	done
}
