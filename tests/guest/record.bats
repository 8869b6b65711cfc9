#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# drmtelem record with real windows, sleeps and clients. The rest is tested in tests/host.
# shellcheck disable=SC2016,SC2154
# bats file_tags=plain

load helpers
load ../host/procs

ours=(-d drm_telemetry_sim)

# "whole" is true if each device's samples cover the time between the marks without a gap, in
# the form that stat of release 0.1 needs. That release leaves out a sleep that comes first or
# that repeats the seq of a line with a clock, and warns if a line of another type has a seq.
defs='def mark($name): map(select(.type == "mark" and .name == $name))[0].timestamp_ns;
	def is_sleep: .suspended and .freq_hz == null and .window_ns > 0;
	def whole: mark("start") as $from | mark("end") as $to | .[0].name == "start",
		all(.type == "sample" or (has("seq") | not)),
		(samples | group_by(.bus_id)[] |
			.[0].timestamp_ns - .[0].window_ns <= $from, .[-1].timestamp_ns >= $to,
			(.[0] | is_sleep | not),
			(pairs[] | .[1].timestamp_ns - .[1].window_ns == .[0].timestamp_ns,
				(.[0].seq != .[1].seq or .[0].freq_hz == null or
				 (.[1] | is_sleep | not))));'

@test "a run has all its work, its marks, CPUs, client and temperature, and no earlier sleep" {
	local power

	sim_add a autosuspend_ms=0 hwmon=power temperature_mc=48000 engines/render/job_us=0
	power=$(sim_sysfs a)/power
	wait_until reads suspended "$power/runtime_status"
	drmtelem get "${ours[@]}" --json >totals
	cat >game <<-EOF
		echo play >"\$DRMTELEM_MARK"
		echo 10000 >$SIM/a/job_us
		echo 10000 >$SIM/a/engines/render/job_us
		until grep -q '"client"' run; do sleep 0.3; done
		echo 0 >$SIM/a/job_us
		echo 0 >$SIM/a/engines/render/job_us
		until read state <$power/runtime_status && [ \$state = suspended ]; do :; done
	EOF
	drmtelem record "${ours[@]}" -o run -- \
		drm-client name game open "/dev/dri/$(sim_card a)" run '. ./game'
	drmtelem get "${ours[@]}" --json >>totals
	drmtelem stat --json -i run >>totals

	check "$defs"'whole, (samples | .[0].window_ns == 0, .[-1].suspended,
			any(.temperature_celsius == 48)),
		(mark("play") as $at | map(.name == "play") as $is |
			.[:$is | index(true)] | all(.timestamp_ns <= $at)),
		any(.type == "cpu" and .cpus["1"].load_percent >= 0),
		any(.type == "client" and .name == "game" and .load_percent > 0)' run
	check '.[2].busy_ns == .[1].busy_ns - .[0].busy_ns, .[2].busy_ns > 0,
		.[2].duration_ns < .[1].timestamp_ns - .[0].timestamp_ns' totals
}

@test "a command shorter than a window is covered, in a time namespace, and wakes nothing" {
	local active

	sim_add a job_us=10000
	sim_add b autosuspend_ms=0 hwmon=power
	wait_until reads suspended "$(sim_sysfs b)/power/runtime_status"
	active=$(<"$(sim_sysfs b)/power/runtime_active_time")
	# This device has no clock, so the window that its suspend ends looks like a sleep.
	sim_add c source=none autosuspend_ms=0
	echo on >"$(sim_sysfs c)/power/control"
	unshare --time --monotonic 5000 --fork drmtelem record "${ours[@]}" -o run -- \
		sh -c "echo auto >$(sim_sysfs c)/power/control"
	reads "$active" "$(sim_sysfs b)/power/runtime_active_time"
	check "$defs"'whole,
		(samples | group_by(.bus_id) | map(.[-1].load_percent) | sort) == [null, 0, 100]' run
}

@test "a device is recorded until it leaves, and another from when it comes" {
	sim_add a job_us=10000
	mkdir "$SIM/b"
	drmtelem record "${ours[@]}" -o run -- sh -c "echo 1 >$SIM/b/enabled; echo 0 >$SIM/a/enabled"
	check "$defs"'map(select(.type == "added" or .type == "removed")) as [$new, $old] |
		$new.type == "added", $old.type == "removed", .[-1].bus_id == $new.bus_id,
		.[-1].timestamp_ns >= mark("end")' run
}

@test "five clients are written with their text cut, past a blocked one, unless --no-clients" {
	local pid node

	sim_add a job_us=10000
	node=/dev/dri/$(sim_card a)
	for pid in {11..17}; do
		stage "$pid" app 1 "$node" "drm-client-id: $pid" "drm-resident-vram: $pid KiB"
	done
	block 11
	printf '\xff%.0s' {1..2000} >proc/17/cmdline
	mv proc/self proc/2
	ln -s 2 proc/self
	run -7 unshare --mount sh -c 'mount --bind proc /proc
		drmtelem record "$@" -o run -- drmtelem record "$@" -o private --no-clients -- sh -c "
			until grep -q pid.:13 run; do sleep 0.3; done; exit 7"' - "${ours[@]}"

	check "$defs"'whole, (map(select(.type == "client")) | .[0].cmdline == "\ufffd" * 340,
		(map(.pid) | .[:5] == [17, 16, 15, 14, 13], min == 13))' run
	check 'all(.type != "client")' private
	drmtelem stat -i run
}

# The guest's files cannot have capabilities. A program that its user cannot read is not dumpable
# either, so this one gets an ambient capability, and the command drops it.
@test "a user can mark under setcap, through a process that has no privilege and does not stay" {
	sim_add a
	echo perfmon >"$ACCESS"
	install -m 111 "$(command -v drmtelem)" capable
	setpriv --reuid 65534 --inh-caps +perfmon --ambient-caps +perfmon \
		env ./capable record "${ours[@]}" -o - -- setpriv --inh-caps -perfmon sh -c '
		echo mine >$DRMTELEM_MARK && cd ${DRMTELEM_MARK%/*} && echo $PWD *' >run 2>holder
	check 'map(select(.type == "mark").name) == ["start", "mine", "end"]' run
	[[ $(<holder) =~ ^(/proc/[0-9]+)/fd\ 0\ [0-9]+$ && ! -e ${BASH_REMATCH[1]} ]]
}
