#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# drmtelem top in tmux, on the real kernel. tests/host has the rest of its tests.
# shellcheck disable=SC2016,SC2154
# bats file_tags=plain

load helpers
load ../host/tmux

teardown() {
	end_tmux
	sim_teardown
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
		'███.* .*███.* .*███' 'render ━+ +100.0%' 'vram +━+─+ +512.0MiB/1.0GiB' \
		"${spawned[0]} root "'.* (100|9.).[0-9]% .* memory 8.0KiB +\\x1b\[2J漢字 '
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

# has_slept PID COUNT: set $sleeps to how often it has blocked, and succeed if that is COUNT or more.
has_slept() {
	[[ $(<"/proc/$1/status") =~ [^n]voluntary_ctxt_switches:[[:space:]]*([0-9]+) ]]
	sleeps=${BASH_REMATCH[1]}
	((sleeps >= $2))
}

@test "top shows sensors and CPU load, reads on in a pause, and signals a client if it may" {
	local status=0 sleeps

	sim_add a job_us=10000 busy_source=queued hwmon=power temperature_mc=61000 power_uw=42500000
	spawn bash -c 'exec 4<"$0"; while :; do :; done' "/dev/dri/$(sim_card a)"
	start 100 24 "sh -c 'echo \$\$ >pid; exec setpriv --bounding-set -kill \
		drmtelem top -d drm_telemetry_sim --interval 200ms'"
	see '61°C 42.5W' 'load ≤100.0%' "${spawned[0]} root .*% +[1-9][0-9]*\.[0-9]% .* bash -c"

	press 'Tab K Enter' "Send SIGTERM to ${spawned[0]}\\?"
	press y "sent SIGTERM to ${spawned[0]}" 'no process has a device open'
	wait "${spawned[0]}" || status=$?
	((status == 143))

	# Without CAP_KILL, top sees another user's process but may not signal it.
	spawn setpriv --reuid 65534 sleep 1000 4<"/dev/dri/$(sim_card a)"
	see "${spawned[1]} nobody"
	press 'Down K Enter' "Send SIGTERM to ${spawned[1]}\\?"
	press y "cannot send SIGTERM to ${spawned[1]}: Operation not permitted"

	# The throttling starts and ends within the pause, and is in the graph after it.
	press '- Space' 'paused .*every 0.1s'
	echo 400000000 >"$(sim_devfreq a)/max_freq"
	drmtelem watch -d drm_telemetry_sim --count 2
	# top blocks only a few times for each update. Then slow it, or the graph would scroll away.
	has_slept "$(<pid)" 0
	wait_until has_slept "$(<pid)" $((sleeps + 20))
	press '+ + + + + + + +' 'paused .*every 60s'
	echo 1000000000 >"$(sim_devfreq a)/max_freq"
	shows paused active
	[[ $screen != *╌* ]]
	press Space '╌'
}

@test "top fits 16 devices on 80x24, and follows resizing and hotplug" {
	local i last

	start 80 24 'drmtelem top --interval 200ms'
	see 'waiting for a device'
	for i in {1..16}; do sim_add "d$i" source=counter job_us=10000; done
	last=$(sim_card d16)
	see $'(│ card[0-9]+ .*active.*100.0%.*\n){16}' 'PID USER' 'q quit'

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

@test "top gives the terminal back before it says why it fails" {
	sim_add a
	echo all >"$ACCESS"
	start 200 24 'unshare --net drmtelem top'
	see active
	echo host >"$ACCESS"
	restored 1
	[[ $screen == *'drmtelem: access refused'* ]]
}
