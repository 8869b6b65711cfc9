#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# drmtelem clients without the family, on a made-up /sys. Most tests make up /proc too.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154

load cli
load procs

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	spawned=()
	gpu 0 0000:03:00.0 amdgpu
	node=$PWD/render0
}

teardown() {
	((${#spawned[@]} == 0)) || kill -KILL "${spawned[@]}" 2>/dev/null || true
}

# gpu NUMBER BUS-ID [DRIVER]: a card in ./sys. ./renderNUMBER is its render node,
# in the form that nodeless-drmtelem takes for one.
gpu() {
	local parent=sys/devices/$2 minor=$((128 + $1))

	mkdir -p sys/{class/drm,dev/char} "$parent"/{power,drm/{"card$1","renderD$minor"}}
	ln -s "../../../$2" "$parent/drm/card$1/device"
	ln -s "../../devices/$2/drm/card$1" sys/class/drm/
	ln -s "../../devices/$2/drm/card$1" "sys/dev/char/226:$minor"
	if [[ ${3:-} ]]; then
		mkdir -p "sys/drivers/$3"
		ln -s "../../drivers/$3" "$parent/driver"
	fi
	truncate -s "$minor" "render$1"
	chmod +t "render$1"
}

# The network namespace keeps the family away, should the host have it. The program's path
# differs for each test, so that pgrep finds only that test's processes.
clients() {
	local user=()

	((EUID == 0)) || user=(--map-root-user)
	ln -sf "$(command -v nodeless-drmtelem)" drmtelem
	unshare "${user[@]}" --mount --net sh -c 'mount --bind sys /sys &&
		if [ -d proc ]; then
			# ASan prints warnings without these two.
			ln -sf "$PWD/drmtelem" proc/self/exe && touch proc/self/maps &&
				mount --bind /proc/$$/maps proc/self/maps && mount --rbind proc /proc
		fi &&
		{ [ ! -f passwd ] || mount --bind passwd /etc/passwd; } &&
		exec "$PWD/drmtelem" clients --interval 1ms "$@"' - "$@"
}

# between_scans PID COMMAND: run COMMAND while the first scan reads the fdinfo of PID.
between_scans() {
	local info=proc/$1/fdinfo/3

	mv "$info" saved
	mkfifo "$info"
	sh -c "exec >$info; cat saved; mv saved $info; $2" 3>&- &
	spawned+=($!)
}

@test "clients needs only sysfs and fdinfo, and says who each process is" {
	stage 10 bash 1 "$node" 'drm-client-id: 1' 'drm-total-vram: 6144 MiB' \
		'drm-resident-vram: 300 MiB'
	stage 11 bash 1 "$node" 'drm-client-id: 2'
	printf 'bash\0/opt/train.sh\0\e[2J\0\0' >proc/10/cmdline
	printf 'bash\0render.sh\0' >proc/11/cmdline
	printf '0::/user.slice/a:b.scope\n' >proc/10/cgroup
	printf '2:cpu:/\n1:name=systemd:/old.service\n0::/\n' >proc/11/cgroup
	echo 'ann:x:0:0::/:/bin/sh' >passwd

	run -0 --separate-stderr clients --json
	holds 'map([.pid, .user, .cmdline, .cgroup, .shared_with, .blocked]) == [
		[10, "ann", "bash /opt/train.sh \u001b[2J", "/user.slice/a:b.scope", null, false],
		[11, "ann", "bash render.sh", "/old.service", null, false]],
		(.[0] | [.device, .driver, .bus_id] == ["card0", "amdgpu", "0000:03:00.0"],
			.regions.vram.used_bytes == 300 * 1048576)'
	run -0 --separate-stderr clients -d amdgpu
	[[ ${lines[1]} == *' bash /opt/train.sh \x1b[2J' && ${lines[2]} == *' bash render.sh' ]]
	[[ ${lines[0]} =~ USER\ +CGROUP\ +COMMAND$ && ${lines[1]} == *' ann   /user.slice/a:b.scope '* ]]
	run -0 --separate-stderr clients --csv
	[[ ${lines[0]} == *,regions.vram.used_bytes,user,cmdline,cgroup,shared_with,blocked,cpu_percent ]]

	run -1 clients -d card9
	[[ $output == *"no device matches 'card9'; choose from card0 (amdgpu, "* ]]
	rm sys/class/drm/card0
	run -1 clients
	[[ $output == 'drmtelem: no device in /sys/class/drm or /sys/class/accel' ]]
}

@test "CPU load sums user and system time, may pass 100%, and is unknown for a reused pid" {
	local pid

	for pid in 10 11 12 13 14; do stage $pid 'a) 1 (b' 7 "$node" "drm-client-id: $pid"; done
	mkdir next
	echo '10 (a) 1 (b) S 1 0 0 0 0 0 0 0 0 0 900000 0 0 0 0 0 0 0 7 0' >next/10
	echo '11 (a) 1 (b) S 1 0 0 0 0 0 0 0 0 0 0 900000 0 0 0 0 0 0 7 0' >next/11
	echo '12 (a) 1 (b) S 1 0 0 0 0 0 0 0 0 0 0 0 900 900 0 0 0 0 7 0' >next/12
	echo '13 (a) 1 (b) S 1 0 0 0 0 0 0 0 0 0 900 0 0 0 0 0 0 0 8 0' >next/13
	# Each stat is a FIFO for the first scan, and is replaced before that read ends.
	for pid in 10 11 12 13; do
		mv proc/$pid/stat first$pid
		mkfifo proc/$pid/stat
		sh -c "exec >proc/$pid/stat; cat first$pid; mv next/$pid proc/$pid/stat" 3>&- &
		spawned+=($!)
	done
	run -0 --separate-stderr clients --json
	holds 'map(.cpu_percent) | .[0] > 100, .[1] > 100, .[2:] == [0, null, 0]'
}

@test "a shared descriptor goes to its oldest holder, and the others are named" {
	# After a double fork, and after the pids have wrapped.
	stage 100 sleep 700 "$node" 'drm-client-id: 7'
	stage 200 desktop 500 "$node" 'drm-client-id: 7'
	stage 300 'a) b' 600 "$node" 'drm-client-id: 7'
	run -0 --separate-stderr clients --json
	holds 'map([.pid, (.shared_with | split(" ") | sort)]) == [[200, ["100", "300"]]]'
	run -0 --separate-stderr clients
	[[ ${lines[1]} == *desktop*'[shared with '*'100 (sleep)'* ]]
}

@test "a shared descriptor goes to neither a seat manager nor init, unless init is a container's" {
	stage 50 seatd 10 "$node" 'drm-client-id: 7'
	stage 200 desktop 500 "$node" 'drm-client-id: 7'
	stage 300 child 600 "$node" 'drm-client-id: 7'
	run -0 --separate-stderr clients --fields name --no-header
	[[ $output == desktop ]]

	stage 1 first 1 "$node" 'drm-client-id: 7'
	for name in systemd-logind unheard-of; do
		echo $name >proc/50/comm
		run -0 --separate-stderr clients --fields name --no-header
		[[ $output == desktop ]]
	done

	# A service that keeps its descriptor in init's store, and a child in its session.
	rm -r proc/50
	sed -i 's/S 1 0 0/S 1 0 200/' proc/{200,300}/stat
	run -0 --separate-stderr clients --fields name --no-header
	[[ $output == desktop ]]

	mkdir proc/self/ns
	touch proc/self/ns/pid
	run -0 --separate-stderr clients --fields name --no-header
	[[ $output == first ]]
}

@test "a process whose main thread has ended has one row" {
	local user=()

	# Only a process in the same user namespace may be looked at, so both run in one.
	((EUID == 0)) || user=(--map-root-user)
	export -f clients wait_until
	run -0 --separate-stderr unshare "${user[@]}" --mount --pid --fork --mount-proc bash -c '
		drm-client open render0 end-leader &
		wait_until grep -q "^State:.Z" /proc/$!/status && clients --json'
	holds 'map([.pid, .name, .cmdline]) ==
		[[2, "drm-client", "drm-client open render0 end-leader"]]'
}

@test "a process on a partition's node counts for the device that drm-pdev names" {
	gpu 1 amdgpu_xcp_0
	gpu 2 0000:04:00.0 amdgpu
	stage 10 job 1 "$PWD/render1" 'drm-client-id: 1' 'drm-pdev: 0000:03:00.0'
	# With -d, the fdinfo of another GPU is not even read.
	stage 11 other 1 "$PWD/render2" 'drm-client-id: 2' 'drm-pdev: 0000:03:00.0'
	run -0 --separate-stderr clients -d card0 --fields pid,device --no-header
	[[ $output == '10  card0' ]]

	rm -r proc/11
	run -0 --separate-stderr clients --fields pid,device --no-header
	[[ $output == '10  card0' ]]
	run -0 --separate-stderr clients -d card2
	[[ ! $output ]]
}

@test "a file that is first seen in the second scan has a load only if it can be new" {
	stage 10 known 1 "$node" 'drm-client-id: 5' 'drm-engine-gfx: 0 ns'
	stage 11 new 1 "$node" 'drm-client-id: 6' 'drm-engine-gfx: 1000 ns'
	stage 12 earlier-id 1 "$node" 'drm-client-id: 4' 'drm-engine-gfx: 1000 ns'
	stage 13 long-busy 1 "$node" 'drm-client-id: 7' 'drm-engine-gfx: 700000000000 ns'
	mv proc/1[123] .
	between_scans 10 'mv 11 12 13 proc'
	run -0 --separate-stderr clients --json --interval 200ms
	holds 'sort_by(.pid) | map(.engines.gfx.window_busy_ns) == [0, 1000, null, null]'
}

@test "a blocked fdinfo marks its client, and leaves the others whole and no process behind" {
	stage 10 stuck 1 "$node"
	stage 11 fine 1 "$node" 'drm-client-id: 2' 'drm-engine-gfx: 5 ns'
	block 10
	run -0 --separate-stderr clients --json
	holds 'map([.name, .blocked, .load_percent]) == [["fine", false, 0], ["stuck", true, null]]'
	[[ $stderr == 'drmtelem: card0: reading fdinfo is blocked for 1 of its clients' ]]
	run -0 --separate-stderr clients
	[[ ${lines[2]} == *stuck*blocked* ]]
	run -1 pgrep -f "^$PWD/drmtelem "
}

@test "a counter that was blocked in the first scan is not taken for new work" {
	stage 10 late 1 "$node" 'drm-client-id: 3' 'drm-engine-gfx: 500000000 ns'
	cp proc/10/fdinfo/3 answer
	block 10
	# Each scan starts by reading init's stat. Hold the second there until the answer is in.
	mkfifo proc/1/stat second
	sh -c 'exec >proc/1/stat; mv second proc/1/stat; exec >&-; exec >proc/1/stat
		cat answer >proc/10/fdinfo/3
		while pgrep -r R,D -f "^$PWD/drmtelem " >/dev/null; do :; done' 3>&- &
	spawned+=($!)
	run -0 --separate-stderr clients --json
	holds '.[] | select(.name == "late") | .load_percent == null, .blocked == false'
}

@test "more blocked reads than there may be readers still leave the others whole" {
	local most=0 count

	for pid in {10..49}; do
		stage "$pid" stuck 1 "$node"
		block "$pid"
	done
	# On another GPU, since this one's reads now have only 50 ms, which a busy host may exceed.
	gpu 1 0000:04:00.0 amdgpu
	for pid in 5 50; do
		stage $pid fine 1 "$PWD/render1" "drm-client-id: $pid" 'drm-engine-gfx: 5 ns'
	done
	clients --json >out 3>&- &
	while kill -0 $! 2>/dev/null; do
		count=$(pgrep -cf "^$PWD/drmtelem ") || true
		((count < most)) || most=$count
		sleep 0.05
	done
	wait $!
	((most > 1 && most < 40))
	output=$(<out)
	holds 'map(select(.blocked)) | length == 40'
	holds 'map(select(.name == "fine") | .load_percent) == [0, 0]'
}

@test "the fdinfo of a sleeping xe GPU is not read, since that would wake it" {
	gpu 1 0000:04:00.0 xe
	stage 10 game 1 "$PWD/render1" 'drm-client-id: 1' 'drm-resident-vram0: 4096'
	echo suspended >sys/class/drm/card1/device/power/runtime_status
	run -0 --separate-stderr clients --json
	holds 'map([.pid, .blocked, .regions]) == [[10, false, {}]]'
	[[ $stderr == *'card1: it is asleep'* ]]

	echo active >sys/class/drm/card1/device/power/runtime_status
	run -0 --separate-stderr clients --json
	holds '.[0].regions.vram0.used_bytes == 4096'
}

@test "an idle file does not make an engine idle while another file's load is unknown" {
	stage 10 game 1 "$node" 'drm-client-id: 1' 'drm-engine-gfx: 700000000000 ns'
	ln -s "$node" proc/10/fd/4
	printf 'drm-client-id: 2\ndrm-engine-gfx: 5 ns\n' >proc/10/fdinfo/4
	between_scans 10 'sed -i s/700000000000/1/ proc/10/fdinfo/3'
	run -0 --separate-stderr clients --json
	holds '.[] | .load_percent == null, .engines.gfx.load_percent == null'
}

@test "cycles without their total give no load, and the advice on profiling" {
	gpu 1 fb000000.gpu panthor
	touch sys/devices/fb000000.gpu/profiling
	stage 10 game 1 "$PWD/render1" 'drm-client-id: 1' 'drm-cycles-panthor: 5000'
	run -0 --separate-stderr clients --json
	holds '.[].load_percent == null'
	[[ $stderr == *'card1: profiling is off; write 3 to '* ]]
}

@test "with stdout closed, the output is an error and does not reach a reader" {
	stage 10 game 1 "$node" 'drm-client-id: 1' 'drm-engine-gfx: 5 ns'
	clients --json >&- 2>err || status=$?
	[[ $status == 1 && $(<err) == *'cannot write to standard output'* ]]
}
