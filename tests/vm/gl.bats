# SPDX-License-Identifier: GPL-2.0-only
# A real workload: glmark2, through Mesa, on virtio-gpu. Run this file on the host. It boots
# one VM with drm_telemetry.ko and one with the patched kernel, and the tests check what
# each VM recorded.

bats_require_minimum_version 1.5.0

# Runs in the VM. Each line of its output starts with a label, which part() selects by.
record() {
	modprobe virtio_gpu
	lsmod | sed 's/^/modules /'
	drmtelem watch --json -n 5 | sed 's/^/before /'

	drmtelem watch --json >"$TMPDIR/during" &
	local watch=$!
	until [[ -s $TMPDIR/during ]]; do sleep 0.1; done

	# glmark2 exits when its stdin becomes readable, so give it a pipe that stays empty.
	# The long second scene keeps it drawing until it is killed.
	glmark2-es2-drm --off-screen -b build:duration=3 -b build:duration=600 \
		<> <(:) >"$TMPDIR/glmark2" &
	local glmark2=$!
	until grep -q FPS: "$TMPDIR/glmark2"; do kill -0 "$glmark2" && sleep 0.5 || return; done
	drmtelem wait --load-above 90 --for 100ms >/dev/null
	kill -KILL "$glmark2"
	wait "$glmark2" || echo "status $?"
	awk '{ print "glmark2", $0 }' "$TMPDIR/glmark2"

	drmtelem wait --load-below 1 --for 500ms >/dev/null
	kill "$watch"
	wait "$watch"
	sed 's/^/during /' "$TMPDIR/during"

	drmtelem watch --json -n 5 | sed 's/^/after /'

	[[ $STOCK ]] || { scripts/check-hardware --seconds 2 || true; } | sed 's/^/report /'
}

# boot NAME [OPTION...]: the first test to ask boots the guest, and the others share its log.
boot() {
	log=$BATS_FILE_TMPDIR/$1
	[[ -e $log ]] || "$BATS_TEST_DIRNAME/run" "${@:2}" --gl --timeout 240 -- \
		bash -eo pipefail -c "$(declare -f record); record" >"$log"
}

part() {
	sed -n "s/^$1 //p" "$log"
}

# samples PART FILTER: FILTER must be true of the array of that part's samples.
samples() {
	part "$1" | tail -n 50
	part "$1" | jq -se "map(select(.type == \"sample\")) | $2"
}

expect_queued_load() {
	run -0 part glmark2
	[[ $output == *'GL_RENDERER:'*virgl*'FPS: '* ]]

	samples during 'all(.busy_source == "queued" and .load_percent <= 100)'
	samples during 'any(.load_percent > 90)'
	# glmark2 draws for three seconds, and has work queued on the host for most of that time.
	samples during 'last.busy_ns - first.busy_ns > 1e9'
}

expect_idle_before_and_after() {
	[[ $(part status) == 137 ]]
	samples before 'length == 5 and all(.load_percent == 0)'
	samples after 'length == 5 and all(.load_percent == 0) and first.busy_ns == last.busy_ns'
}

@test "module: it loads when the family is first asked for, and finds virtio-gpu" {
	boot module --stock
	run -0 part modules
	[[ $output == *virtio_gpu* && $output != *drm_telemetry* ]]
	samples before 'length == 5 and all(.driver == "virtio_gpu")'
}

@test "module: glmark2's load arrives as queued work" {
	boot module --stock
	expect_queued_load
}

@test "module: virtio-gpu reads 0 before glmark2, and after it is killed" {
	boot module --stock
	expect_idle_before_and_after
}

@test "series: glmark2's load arrives as queued work" {
	boot series
	expect_queued_load
}

@test "series: virtio-gpu reads 0 before glmark2, and after it is killed" {
	boot series
	expect_idle_before_and_after
}

# Accept either verdict on the load, because a stall of the host can change it.
@test "series: check-hardware's own load draws on virtio-gpu, and is a witness" {
	boot series
	run -0 part report
	grep -E "^(ok|FAIL) +load +[1-9][0-9.]*% +the load's own timing" <<<"$output"
	grep -E '^ok +idle +0.0%' <<<"$output"
}
