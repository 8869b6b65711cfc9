#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The programs that run for weeks must not grow in memory. Set FLAT_SAMPLES=100000 for the long
# version, which takes minutes under emulation.
# shellcheck disable=SC2154
# bats file_tags=plain

load helpers

SAMPLES=${FLAT_SAMPLES:-10000}
TRACING=/sys/kernel/tracing

# A kprobe counts the samples that the kernel is asked for.
setup() {
	sim_setup
	mkdir "$SIM"/d{1..32}
	for device in d{1..32}; do sim_set "$device" source=counter job_us=5000 enabled=1; done
	echo 'p:queries drm_telemetry_nl_sample_get_doit' >$TRACING/kprobe_events
	echo 1 >$TRACING/events/kprobes/queries/enable
	# ASan keeps freed memory and each allocation's stack, and both would look like growth.
	export ASAN_OPTIONS=quarantine_size_mb=0:thread_local_quarantine_size_kb=0
	ASAN_OPTIONS+=:malloc_context_size=0
}

# Remove the kprobe only after the processes that hit it have exited. If code changes while
# another CPU runs it, QEMU can keep its translation of the breakpoint, and the next call
# oopses.
teardown() {
	local pid

	sim_teardown
	for pid in "${spawned[@]}"; do wait_until test ! -e "/proc/$pid"; done
	tmux -S tmux kill-server 2>/dev/null || true
	echo 0 >$TRACING/events/kprobes/queries/enable
	echo >$TRACING/kprobe_events
}

has_asked() {
	local count

	read -r _ count _ <$TRACING/kprobe_profile
	((count >= $1))
}

# own_kib PID: print the process's resident anonymous memory, in KiB.
own_kib() {
	[[ $(<"/proc/$1/status") =~ RssAnon:[[:space:]]*([0-9]+) ]] && echo "${BASH_REMATCH[1]}"
}

# stays_flat PID: after a warm-up, the process must grow by less than 64 KiB. With 100,000
# samples, that catches a leak of one byte per sample.
stays_flat() {
	local before after samples warm=$((SAMPLES / 5))

	for ((samples = 0; samples <= warm + SAMPLES; samples += SAMPLES / 20)); do
		wait_until has_asked $samples
		((samples > warm)) || before=$(own_kib "$1")
	done
	after=$(own_kib "$1")
	echo "$before KiB, then $after KiB"
	((before > 0 && after - before < 64))
}

@test "top's memory is flat" {
	spawn drm-client open "/dev/dri/$(sim_card d1)" pause >log
	LANG=C.UTF-8 tmux -S tmux -f /dev/null new -d \
		'TERM=vt100 exec drmtelem top --interval 1ms' 3>&-
	spawned+=("$(tmux -S tmux display -p '#{pane_pid}')")
	stays_flat "${spawned[-1]}"
}

@test "serve's memory is flat" {
	spawn drmtelem serve 2>log
	server=$!
	wait_until contains /metrics log
	spawn curl -s --noproxy '*' 'http://127.0.0.1:9226/metrics?[1-9999]' >/dev/null
	stays_flat "$server"
}
