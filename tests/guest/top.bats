#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# drmtelem top, in tmux.
# shellcheck disable=SC2154
# bats file_tags=plain

load helpers
load ../host/procs

export LANG=C.UTF-8

teardown() {
	tmux kill-server 2>/dev/null || true
	sim_teardown
}

tmux() {
	command tmux -u -S "$BATS_TEST_TMPDIR/tmux" -f /dev/null "$@"
}

# start COLUMNS ROWS COMMAND: the terminal's modes before and after it go to files.
start() {
	tmux new -d -x "$1" -y "$2" "echo before-top; stty -g >before; TERM=tmux-256color $3;
		echo status \$?; stty -g >after; echo finished; read -r _" \; set status off 3>&-
}

# shows REGEX...: the screen, which is left in $screen, has a line for each.
shows() {
	local regex

	screen=$(tmux capture-pane -p)
	for regex; do
		[[ $screen =~ ${regex//.\*/[^$'\n']*} ]] || return
	done
}

see() {
	wait_until shows "$@" || { echo "$screen" && false; }
}

restored() {
	see before-top "status $1" finished
	[[ $screen != *quit* && $(<before) == "$(<after)" ]]
	[[ $(tmux display -p '#{alternate_on} #{cursor_flag} #{keypad_cursor_flag}') == '0 1 0' ]]
}

@test "top shows no 0% for a load that is unknown, and keeps its graph" {
	sim_add a unseen=1
	start 80 24 'drmtelem top -d drm_telemetry_sim --interval 100ms'
	see 'load - .*freq 200MHz'
	[[ $screen != *0%* ]]
	sim_set a unseen=0
	see 'load 0.0%.*peak 0%'
}

@test "top graphs load, frequency and memory, shows throttling and sleep, and lists clients" {
	sim_add a job_us=10000 engines/render/job_us=10000 regions/vram/used_bytes=$((512 << 20)) \
		regions/vram/total_bytes=$((1 << 30)) regions/gtt/used_bytes=4096
	spawn drm-client name $'\e[2J漢字' open "/dev/dri/$(sim_card a)" dumb 8192 pause >log
	start 80 24 'drmtelem top --interval 100ms'

	see "$(sim_card a).*active" 'load 100.0%.*freq 1000MHz.*vram 512.0MiB.*of 1.0GiB' \
		'███.* .*███.* .*███' 'render ━+ 100.0%' 'vram +━+─+ +512.0MiB/1.0GiB' \
		"${spawned[0]} "'\\x1b\[2J漢字 .*━━ +(100|9.).[0-9]% +memory 8.0KiB'
	[[ $(tmux capture-pane -ep) == *$'\e[38;5;'* ]]
	tmux send r
	see 'load .*gtt 4.0KiB'

	echo 400000000 >"$(sim_devfreq a)/max_freq"
	see throttled 'freq 400MHz.*cap 400MHz' '╌╌'
	sim_set a job_us=0 engines/render/job_us=0 autosuspend_ms=0
	see suspended 'load 0.0%' zzz
	reads suspended "$(sim_sysfs a)/power/runtime_status"

	tmux send q
	restored 0
}

@test "top goes on while an fdinfo blocks, and shows arguments and other holders" {
	local node

	sim_add a job_us=10000
	node=/dev/dri/$(sim_card a)
	stage 10 stuck 1 "$node"
	stage 11 bash 1 "$node" 'drm-client-id: 2' 'drm-engine-gfx: 5 ns' 'drm-total-vram: 8 KiB'
	stage 12 sleep 2 "$node" 'drm-client-id: 2'
	printf '/bin/bash\0/home/someone/jobs/train.sh\0' >proc/11/cmdline
	cp proc/11/fdinfo/3 proc/12/fdinfo/3
	block 10
	ln -s "$(command -v drmtelem)" proc/self/exe
	# ASan warns about the made-up /proc, which must not spoil the screen.
	start 80 30 "unshare --mount sh -c 'mount --bind proc /proc
		exec drmtelem top --interval 100ms' 2>warnings"
	see 'load 100.0%' '10 stuck .*blocked' '11 bash train.sh .* 0.0%' 'shared with 12 \(sleep\)'

	sim_set a job_us=0
	sed -i 's/8 KiB/16 KiB/' proc/1[12]/fdinfo/3
	see 'load 0.0%' '11 bash .*vram 16.0KiB' '10 stuck .*blocked'
	tmux send c c s
	see 'sort by load' '10 stuck .*blocked' '11 bash .* 0.0%'

	printf 'drm-client-id: 3\ndrm-engine-gfx: 500000000 ns\ndrm-total-gtt: 4 KiB\n' >back
	exec 7>proc/10/fdinfo/3
	cat back >&7
	mv back proc/10/fdinfo/3
	exec 7>&-
	see '10 stuck .* 0.0% +gtt 4.0KiB'

	block 11
	see '11 bash .*blocked'
	tmux send q
	restored 0
}

@test "top fits 16 devices on 80x24, and follows resizing and hotplug" {
	local i last

	start 80 24 'drmtelem top --interval 200ms'
	see 'waiting for a device'
	for i in {1..16}; do sim_add "d$i" source=counter job_us=10000; done
	last=$(sim_card d16)
	see $'(│ card[0-9]+ .*active.*100.0%.*\n){16}' 'PID NAME' 'q quit'

	tmux resize-window -x 20 -y 5
	see 'top needs 40x8'
	tmux resize-window -x 40 -y 8 \; send -N 20 Down
	see "$last " '13-16 of 16'
	tmux resize-window -x 150 -y 50
	see '╰─{148}╯' "$last +drm_telemetry_sim $(sim_bus d16)" 'load 100.0%'
	tmux send Enter
	see 'enter back'
	[[ $screen == *"$last"* && $screen != *"$(sim_card d2) "* ]]

	sim_set d16 enabled=0
	see unplugged
	sim_set d16 job_us=0 enabled=1
	see "$(sim_bus d16).*active" 'load 0.0%'

	tmux send C-c
	restored 0
}

@test "top is plain ASCII on a serial console, and has no colour with NO_COLOR" {
	sim_add a job_us=10000 driver_name=$'caf\xc3\xa9\e[31m'
	start 80 24 'LC_ALL=C TERM=vt100 drmtelem top --interval 100ms; NO_COLOR=1 drmtelem top'
	see 'caf\\xc3\\xa9\\x1b\[31m' 'load 100.0%' '####' '\+-----'
	run ! env LC_ALL=C grep '[^ -~]' <<<"$screen"

	tmux send q
	see 'café\\x1b\[31m' '█'
	[[ ! $(tmux capture-pane -ep) =~ $'\e'\[([0-9]+\;)*(3[0-8]|4[0-8]|9[0-7])[\;m] ]]
}

@test "top gives the terminal back before it says why it fails" {
	sim_add a
	run -1 drmtelem top
	[[ $output == *"needs a terminal"*"drmtelem watch"* ]]

	echo all >"$ACCESS"
	start 200 24 'TERM=dumb drmtelem top 2>dumb; TERM=tmux-256color unshare --net drmtelem top'
	see active
	contains "cannot draw on the terminal 'dumb'" dumb
	echo host >"$ACCESS"
	restored 1
	[[ $screen == *'drmtelem: access refused'* ]]
}

@test "top ends when its terminal goes, even if it ignores SIGHUP" {
	sim_add a
	start 80 24 "nohup sh -c 'drmtelem top --ascii <&8 >&8; echo \$? >ended' 8<>/dev/tty"
	see '\* active'
	tmux kill-server
	wait_until reads 0 ended
}
