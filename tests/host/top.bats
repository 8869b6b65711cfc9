#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# drmtelem top in tmux, on the mock kernel, with a made-up /proc or in a PID namespace.
# shellcheck disable=SC2016,SC2154

load cli
load procs
load tmux

# card1 to card5 of the mock kernel each have another busy source.
setup() {
	cd "$BATS_TEST_TMPDIR" || return
	export MOCK_SCENARIO=sources
	unshare='unshare --mount'
	((EUID == 0)) || unshare+=' --map-root-user'
	for minor in 1 2 3; do truncate -s $minor node$minor; done
	chmod +t node?
}

teardown() {
	end_tmux
}

# client PID NAME CARD KIB CGROUP [ARGUMENT]
client() {
	stage "$1" "$2" 1 "$PWD/node$3" "drm-client-id: $1" 'drm-engine-gfx: 5 ns' \
		${4:+"drm-total-vram: $4 KiB"}
	echo "0::$5" >"proc/$1/cgroup"
	printf '/usr/bin/%s\0%s\0' "$2" "${6:-}" >"proc/$1/cmdline"
}

# on_made_up_proc COLUMNS ROWS: ASan warns about that /proc, which must not spoil the screen.
on_made_up_proc() {
	ln -s "$(command -v mock-top)" proc/self/exe
	start "$1" "$2" "$unshare sh -c 'mount --bind proc /proc
		exec mock-top -d card1 -d card2 -d card3 --interval 100ms' 2>warnings"
}

# in_own_pids SCRIPT: run it beside top in a PID namespace. 'hold NAME' starts a client as pid 500.
in_own_pids() {
	mkfifo held
	cat >script <<-END
		hold() {
			echo 499 >/proc/sys/kernel/ns_last_pid
			(exec -a "\$1" sleep 1000 4<node1) &
			echo 1<>held
		}
		exec 5<>held
		($1) &
		read -r _ <&5
		mock-top -d card1 --interval 100ms
	END
	start 80 24 "$unshare --pid --fork --kill-child --mount-proc bash script 2>warnings"
}

@test "with three GPUs on 80x24 the list has 8 rows, scrolls, and can take the screen" {
	local pid

	for pid in {10..25}; do client "$pid" python3 $((pid % 3 + 1)) 4 /job "job$pid.py"; done
	on_made_up_proc 80 24
	see 'card1 .*active' 'card3 .*active' "$(lists {10..17})" '1-8 of 16, 8 more' \
		'PID USER .*DEVICE .*LOAD▼ .*CPU MEMORY .*COMMAND' '10 root .*0.0% .* python3 job10.py'
	press End '>  25 ' '11-16 of 16, 10 more' 'command /usr/bin/python3 job25.py' \
		'user root  cgroup /job'
	press PPage '>  19 ' '5-10 of 16'
	press 'Home Down' '>  11 ' '1-6 of 16'
	press l "$(lists {10..25})" '>  11 ' 'l graphs'
	[[ $screen != *active* && $screen != *more* ]]
	press 'l Enter' 'enter back' 'card3 .*active' "$(lists 11 14 17 20)" '>  11 '
	press 'Up Up Up' 'card1 .*active' "$(lists 12 15 18 21 24)"
	press q finished
	restored 0
}

@test "a load that is an upper bound or an estimate is marked, and the help explains it" {
	start 80 24 'mock-top -d card2 -d card3 -d card4; LC_ALL=C mock-top'
	see 'load 0.1%' 'load ≤0.1%' 'load ~0.1%'
	press '?' '≤40% +an upper bound' '~40% +an estimate' 'down: [0-9]+ more'
	press End 'next or previous mark'
	press 'q q' 'card2 .* 0.1%' 'card3 .* <=0.1%' 'card4 .* ~0.1%' 'card5 .* 0.1%'
	press '?' '<=40% +an upper bound'
}

@test "each column sorts either way, unknown comes last, and the selection stays on its process" {
	client 10 Xorg 3 8 /b
	client 11 bash 2 '' /c
	client 12 game 1 64 /a
	on_made_up_proc 80 24
	see "$(lists 12 10 11)" '12 .*0.0% +0.0%'
	press 'Tab s' 'MEMORY▼' "$(lists 12 10 11)" '>  12 '
	press I 'MEMORY▲' "$(lists 10 12 11)" '>  12 '
	press '>' 'COMMAND▲' "$(lists 11 12 10)" '>  12 '
	press '> I' 'CGROUP▼' "$(lists 11 10 12)" '>  12 .* /a '
	press 'F6 Home Down Down Enter' 'DEVICE▲' "$(lists 12 11 10)" '>  12 '
	press '< < I' 'PID▼' "$(lists 12 11 10)"

	press 'F6 Home Down Down Down Down Enter' 'CPU▼' "$(lists 12 10 11)"
	for ((ticks = 100; ticks < 300000; ticks += 100)); do
		! shows "$(lists 11 12 10)" '11 .* [0-9]{3,}(\.[0-9])?% ' || return 0
		echo "11 (bash) S 1 0 0 0 0 0 0 0 0 0 $ticks 0 0 0 0 0 0 0 1 0" >stat
		mv stat proc/11/stat
		sleep 0.02
	done
	false
}

@test "the filter matches pid, user, command, cgroup and device, and takes UTF-8 and pastes" {
	client 710 python3 1 4 /slurm/job_a /home/ann/train.py
	client 711 python3 2 4 /docker/web 漢字.py
	on_made_up_proc 80 24
	see "$(lists 710 711)"
	press '/ 711' 'filter: 711' "filter '711' hides 1" '711 root'
	press 'C-u ROOT' "'ROOT' hides 0"
	press 'C-u ann/train' 'train. hides 1' '710 root'
	press 'C-u docker' 'docker. hides 1' '711 root'
	press 'C-u card1' 'card1. hides 1' '710 root'
	press 'C-u 漢字é' 'no client matches'
	press 'BSpace Enter' "'漢字' hides 1" '711 root' 'q quit'
	press Escape "$(lists 710 711)"

	tmux set-buffer $'q\nslurm' \; paste-buffer -p \; send / \; paste-buffer -p
	see 'filter: qslurm '
}

@test "a pause freezes the figures but not the keys, and the interval changes" {
	client 10 game 1 8 /
	client 11 other 1 4 /
	on_made_up_proc 80 24
	see '10 .*8.0KiB'
	press '+ + Space' 'paused .*every 0.5s'
	rm -r proc/11
	# The second of these reads shows that a whole scan has ended during the pause.
	block 10
	for _ in 1 2; do printf 'drm-client-id: 10\ndrm-total-vram: 16 KiB\n' >proc/10/fdinfo/3; done
	press 's I' "$(lists 11 10)" '10 .*8.0KiB'
	press '- - - - Space' 'drmtelem .*every 0.05s' '10 .*(16.0KiB|blocked)'
	[[ $screen != *other* ]]

	# The graphs' time does not include an hour that never passed.
	press "$(printf '+ %.0s' {1..12})" 'every 3600s'
	press "$(printf -- '- %.0s' {1..12})" 'every 0.05s' ' last [0-9]'
	[[ $screen =~ last\ [0-9.]+s ]]
}

@test "top goes on while an fdinfo blocks, and shows other holders" {
	client 10 stuck 1 4 /
	client 11 bash 1 8 / /home/someone/jobs/train.sh
	stage 12 sleep 2 "$PWD/node1"
	cp proc/11/fdinfo/3 proc/12/fdinfo/3
	block 10
	on_made_up_proc 80 24
	see '10 .*blocked +stuck' '11 .* bash train.sh' 'shared with 12 \(sleep\)'
	sed -i 's/8 KiB/16 KiB/' proc/1[12]/fdinfo/3
	press 'c c' '11 .*vram 16.0KiB' '10 .*blocked'

	printf 'drm-client-id: 3\ndrm-engine-gfx: 500000000 ns\ndrm-total-gtt: 4 KiB\n' >back
	exec 7>proc/10/fdinfo/3
	cat back >&7
	mv back proc/10/fdinfo/3
	exec 7>&-
	see '10 .* gtt 4.0KiB'
	block 11
	see '11 .*blocked'
	tmux send q
	restored 0
}

@test "top says when it reads the clients less often, to stay within its share of a CPU" {
	client 10 game 1 4 /
	MOCK_BATCH_MS=900 on_made_up_proc 80 24
	see '10 .*game' 'clients are read only every (4|18) s, to keep scans within 10% of a CPU'
}

@test "only a lone, typed y sends the chosen signal" {
	local key

	in_own_pids 'hold job; wait $!; echo $? >ended'
	see '500 root'
	press K 'select a client'
	press 'Tab K' 'Signal for 500 \(sleep\)' '>SIGTERM'
	press 'Enter y' 'Send SIGTERM to 500\? \[y/N\]' 'job 1000'
	for key in Enter yes M-y; do
		press $key 'no signal was sent'
		press 'K Enter' 'Send SIGTERM'
	done
	tmux set-buffer y \; paste-buffer -p
	see 'no signal was sent'
	press 'K Enter' 'Send SIGTERM'
	# A terminal's report of a mode ends in y.
	tmux send -l $'\e[?2026;2$y' \; resize-window -x 40 -y 8
	see 'Send SIGTERM to 500' 'job 1000' '^╭─ Confirm ─{28}╮'
	tmux resize-window -x 80 -y 24
	press n 'no signal was sent'
	[[ ! -e ended ]]

	press 'K Down Enter' 'Send SIGKILL to 500'
	press y 'sent SIGKILL to 500' 'no .*process has a device open'
	timeout 60 sh -c 'until [ -s ended ]; do sleep 0.02; done'
	[[ $(<ended) == 137 ]]
}

@test "a process that took over the pid is neither signalled nor selected" {
	mkfifo swap
	in_own_pids 'hold first; read -r _ <swap; kill $!; wait; hold second; wait; touch ended'
	see '500 root'
	press 'Tab K Enter' 'Send SIGTERM to 500' 'first 1000'
	echo >swap
	see '│  500 root'
	press y 'cannot send SIGTERM to 500: it has ended'
	press K 'select a client'
	press Down 'command second 1000'
	[[ ! -e ended ]]
}

@test "the kernel's reason for refusing a signal is shown" {
	client 10 game 1 8 /
	on_made_up_proc 80 24
	see '10 root'
	press 'Tab K Enter' 'Send SIGTERM to 10'
	# A made-up /proc/10 is no pidfd.
	press y 'cannot send SIGTERM to 10: Bad file descriptor'
}

@test "top refuses what is no usable terminal, and ends when its terminal goes" {
	run -1 mock-top
	[[ $output == *"needs a terminal"*"drmtelem watch"* ]]
	mkfifo ended
	# The leak check stops the process with ptrace, and hangs if the hangup's SIGCONT undoes that.
	export ASAN_OPTIONS=detect_leaks=0
	start 80 24 "TERM=dumb mock-top 2>dumb; TERM=tmux-256color \
		nohup sh -c 'mock-top --ascii <&8 >&8; echo \$? >ended' 8<>/dev/tty"
	see '\* active'
	grep "cannot draw on the terminal 'dumb'" dumb
	tmux kill-server
	[[ $(timeout 60 cat ended) == 0 ]]
}
