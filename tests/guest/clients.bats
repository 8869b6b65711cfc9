#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2154

load helpers
load ../host/procs

# client NAME STEP...: a drm-client that has done its steps. Its pid is $client.
client() {
	local log=client${#spawned[@]}

	spawn drm-client name "$@" pause >"$log"
	client=${spawned[-1]}
	wait_until contains ready "$log"
}

@test "clients shares the load out, and counts a shared descriptor once" {
	local node game

	sim_add a job_us=10000 engines/render/job_us=10000 engines/copy/job_us=10000 \
		engines/copy/capacity=2
	node=/dev/dri/$(sim_card a)
	client game open "$node" dumb 8192 dup open "$node" dumb 4096
	game=$client
	client viewer open-ro "$node"
	# This shell opens a third file, and each of its children inherits it.
	exec 7<>"$node"
	run -0 --separate-stderr drmtelem clients --json --interval 1s
	exec 7>&-

	[[ ! $stderr ]]
	check "map(.pid) == [$game, $BASHPID, $client], all(.type == \"client\"),
		(.[0] | .name == \"game\", .regions.memory.used_bytes == 12288,
			.engines.copy.capacity == 2, (.load_percent | near(66.7; 10)),
			(.engines.copy.load_percent | near(33.3; 5))),
		(.[1].load_percent | near(33.3; 5)), .[2].load_percent == 0"

	run -0 drmtelem clients
	[[ ${lines[0]} =~ PID\ +NAME\ +DEVICE\ +LOAD\ +ENGINES\ +MEMORY ]]
	[[ ${lines[1]} =~ $game\ +game\ .*%.*render\ .*memory\ 12.0KiB ]]
}

staged_clients() {
	unshare --mount sh -c 'mount --bind proc /proc; exec drmtelem clients --json --interval 1ms'
}

# bats test_tags=plain
@test "clients works where the family refuses it" {
	sim_add a
	client app open "/dev/dri/$(sim_card a)"
	run -1 unshare --net drmtelem list
	run -0 unshare --net drmtelem clients -d "$(sim_bus a)" --interval 1ms --json
	check "map([.pid, .load_percent]) == [[$client, 0]]"
}

# bats test_tags=plain
@test "an engine that is named only once it is used has a load at once" {
	local info=proc/1/fdinfo/3

	sim_add a
	stage 1 app 1 "/dev/dri/$(sim_card a)" 'drm-client-id: 7'
	mv "$info" before
	{ cat before; echo 'drm-engine-gfx: 1000 ns'; } >after
	# The first scan reads the pipe, and cannot end before the file has taken its place.
	mkfifo "$info"
	spawn sh -c "exec >$info; mv after $info; cat before"
	run -0 --separate-stderr staged_clients
	check '.[0].engines.gfx | .window_busy_ns == 1000, .load_percent != null'
}

# bats test_tags=plain
@test "a process's name stays text in a table, JSON and CSV" {
	sim_add a
	client $'="a",\e[2J\n\xff' open "/dev/dri/$(sim_card a)"

	run -0 drmtelem clients --interval 1ms
	[[ ${#lines[@]} == 2 && ${lines[1]} == *' ="a",\x1b[2J\x0a\xff '* ]]
	run -0 drmtelem clients --interval 1ms --csv --fields name,pid --no-header
	[[ $output == "\"'="'""a"",\x1b[2J\x0a\xff",'$client ]]
	run -0 drmtelem clients --interval 1ms --json
	check '.[0].name == "=\"a\",\u001b[2J\n\ufffd"'
}

# bats test_tags=plain
@test "clients says why its list is empty or partial" {
	local card clients=(drmtelem clients --interval 1ms --fields 'pid,load_percent' --no-header)

	sim_add a
	card=$(sim_card a)
	run -0 "${clients[@]}"
	[[ $output == "drmtelem: $card: no process has it open" ]]

	client app open "/dev/dri/$card"
	echo 0 >"$(sim_sysfs a)/profiling"
	run -0 --separate-stderr "${clients[@]}"
	[[ $output == "$client  -" && $stderr == *"$card: profiling is off; write 1 to /sys/"* ]]
	echo 1 >"${stderr##* }"
	run -0 "${clients[@]}"
	[[ $output == "$client  0.0" ]]

	sim_set a fdinfo=0
	run -0 --separate-stderr "${clients[@]}"
	[[ $output == "$client  -" && $stderr == *"$card: its driver has no fdinfo"* ]]

	# The checkout may be closed to other users.
	cp "$(command -v drmtelem)" .
	run -0 --separate-stderr setpriv --reuid 65534 ./drmtelem clients --interval 1ms
	[[ ! $output && $stderr == *'no visible process'*'no permission'*'run as root'* ]]
	run -0 --separate-stderr unshare --pid --fork --mount-proc "${clients[@]}"
	[[ ! $output && $stderr == *'only this PID namespace'* ]]
}

@test "clients finds a sleeping accelerator's process, and opens no node" {
	local slept

	sim_add a accel=1 autosuspend_ms=0
	client npu open /dev/accel/accel0
	wait_until reads suspended "$(sim_sysfs a)/power/runtime_status"
	read -r slept <"$(sim_sysfs a)/power/runtime_active_time"

	run -0 env ASAN_OPTIONS=detect_leaks=0 strace -f -qq -y -e trace=open,openat -o calls \
		drmtelem clients --interval 1ms --fields pid,device --no-header
	[[ $output == "$client  accel0" ]]
	contains "/proc/$client/fdinfo/" calls
	run ! contains /dev/accel calls
	reads "$slept" "$(sim_sysfs a)/power/runtime_active_time"
}
