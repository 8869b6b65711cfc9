#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# "wait -- COMMAND" and --print, with the mock kernel and a made-up /sys and /dev. The mock has
# card1 (gpu.odd, renderD129) and card2 (gpu.even, renderD130), which are equally free.
# shellcheck disable=SC2016,SC2154

load cli

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	mkdir -p sys/class/drm/card{1,2}/device dev/dri
	touch dev/dri/renderD{128..130}
	user=()
	((EUID == 0)) || user=(--map-root-user)
}

teardown() {
	local file

	for file in *.pid; do
		[[ ! -s $file ]] || kill -KILL "$(<"$file")" 2>/dev/null || true
	done
}

inside() {
	unshare "${user[@]}" --mount sh -c \
		'mount --bind sys /sys && mount --bind dev /dev && exec "$@"' - "$@"
}

claim() {
	inside mock-drmtelem wait --timeout 0 "$@"
}

# is_free CARD: wait until it has no claim. The time limit only turns a hang into a failure.
is_free() {
	flock --timeout 30 "sys/class/drm/$1" true
}

is_claimed() {
	! flock --nonblock --shared "sys/class/drm/$1" true
}

# variable NAME ARG...: print its value in the command, or "unset".
variable() {
	claim "${@:2}" -- sh -c "echo \"\${$1-unset}\""
	is_free card1
	is_free card2
}

# kfd_node NUMBER RENDER_MINOR UNIQUE_ID: a minor of 0 makes a CPU.
kfd_node() {
	local dir=sys/class/kfd/kfd/topology/nodes/$1

	mkdir -p "$dir"
	printf '%s %s\n' simd_count $(($2 ? 120 : 0)) drm_render_minor "$2" unique_id "$3" \
		>"$dir/properties"
}

@test "--print gives the name, the node or the bus id" {
	[[ $(claim --load-below 50 --print name) == card1 ]]
	[[ $(claim --load-below 50 --print bus-id -d card2) == gpu.even ]]
	[[ $(claim --load-below 50 --print node --all) == $'/dev/dri/renderD129\n/dev/dri/renderD130' ]]
	[[ $(MOCK_SCENARIO=future claim --load-below 50 --print node) == /dev/dri/card1 ]]
}

@test "a command needs its --, and does not go with --print" {
	refuses 2 "unexpected argument 'card0'*after -d*after --" wait --load-below 5 card0
	refuses 2 "unexpected argument 'true'" wait -d -- true
	refuses 2 'nothing to wait for' wait --
	refuses 2 '--print does not go with a command' wait --print node -- true
	refuses 2 "bad value 'path' for --print*bus-id" wait --suspended --print path
}

@test "a -- with no command changes nothing, and --u still means --used-above" {
	[[ $(claim --load-below 50 --) == card1 ]]
	[[ $(claim --u vram=1) == card1 ]]
}

@test "a claimed device is passed over by a command and by --unclaimed, but not by plain wait" {
	local held=(inside flock /sys/class/drm/card1 mock-drmtelem wait --timeout 0)

	[[ $("${held[@]}" --load-below 50) == card1 ]]
	[[ $("${held[@]}" --unclaimed) == card2 ]]
	[[ $("${held[@]}" -- printenv DRMTELEM_{DEVICE,BUS_ID,NODE}) == \
		$'card2\ngpu.even\n/dev/dri/renderD130' ]]
	run -124 "${held[@]}" -d card1 -- touch ran
	run -124 "${held[@]}" --all -- touch ran
	run -124 claim --load-below 10 -- touch ran
	[[ ! -e ran ]]
}

@test "a device that cannot be locked after all gives way to the next" {
	run -0 inside flock --shared /sys/class/drm/card1 \
		mock-drmtelem wait --timeout 0 -- printenv DRMTELEM_DEVICE
	[[ $output == card2 ]]
}

@test "--all claims every device, and lists them" {
	run -0 claim --all -- sh -c 'echo "$DRMTELEM_DEVICE $DRMTELEM_BUS_ID"
		for card in 1 2; do flock -n /sys/class/drm/card$card true || echo claimed; done'
	[[ $output == $'card1,card2 gpu.odd,gpu.even\nclaimed\nclaimed' ]]
}

@test "the status is the command's, or a shell's if it cannot be run" {
	run -7 claim -d card1 -- sh -c 'exit 7'
	run -127 claim -d card2 -- ./missing
	[[ $output == "drmtelem: cannot run './missing': No such file"* ]]
	is_free card1
	run -126 claim -- ./dev/dri/renderD128
}

@test "the command inherits signals, input and descriptors, and only the claim besides" {
	local signals=(env --ignore-signal='PIPE,CHLD,HUP' --block-signal='CHLD,USR1')
	local status=(grep -E '^(Sig(Pnd|Blk|Ign)|ShdPnd)' /proc/self/status)
	local wrapper=(mock-drmtelem wait --timeout 0 --)

	[[ $(inside "${signals[@]}" "${wrapper[@]}" "${status[@]}") == \
		"$(inside "${signals[@]}" "${status[@]}")" ]]
	[[ $(claim -- "${status[@]}") == "$(inside "${status[@]}")" ]]
	is_free card1
	[[ $(echo text | claim -- cat) == text ]]
	is_free card1
	[[ $(claim -- ls /proc/self/fd | sort) == "$({ inside ls /proc/self/fd; echo 32; } | sort)" ]]
}

@test "a claim outlasts its descriptor, and ends with kill -9 though a child lives on" {
	mkfifo ready
	claim -d card1 -- bash -c 'sleep 600 & echo $! >child.pid; echo $$ >command.pid
		exec 32<&-; echo >ready; wait' >out 2>&1 3>&- &
	read -r <ready
	is_claimed card1
	kill -KILL "$(<command.pid)"
	rm command.pid
	is_free card1
	[[ -e /proc/$(<child.pid)/fd/32 ]]
}

@test "a claim holds when no other process has its descriptor" {
	run -0 claim -d card1 -- bash -c 'exec 32<&-; flock -n /sys/class/drm/card1 true || echo held'
	[[ $output == held ]]
}

@test "without sysfs, a command is refused with the reason" {
	rm -r sys/class/drm
	run -1 claim -- true
	[[ $output == 'drmtelem: cannot open /sys/class/drm, where claims on card1 are kept: No such'* ]]
}

@test "a device without a render node gets a command only through -d" {
	MOCK_SCENARIO=future run -1 claim -- true
	[[ $output == *'card1 has no render node, so only -d'* ]]
	[[ $(MOCK_SCENARIO=future variable DRMTELEM_NODE -d card2) == /dev/dri/card2 ]]
}

@test "DRI_PRIME is Mesa's tag for the device, and never an inherited value" {
	local uevent=sys/class/drm/card1/device/uevent

	export DRI_PRIME=1 MESA_VK_DEVICE_SELECT=1002:73bf
	[[ $(variable DRI_PRIME) == unset && $(variable MESA_VK_DEVICE_SELECT) == unset ]]
	echo MODALIAS=platform:etnaviv >$uevent
	[[ $(variable DRI_PRIME) == platform-etnaviv ]]
	echo OF_FULLNAME=/soc@0/gpu@ff9a0000 >>$uevent
	[[ $(variable DRI_PRIME) == platform-ff9a0000_gpu ]]
	echo PCI_SLOT_NAME=0000:0a:00.1 >>$uevent
	cp $uevent sys/class/drm/card2/device
	[[ $(variable DRI_PRIME --all) == pci-0000_0a_00_1 ]]
}

@test "ROCR_VISIBLE_DEVICES is a UUID, or else the index among the GPUs within reach" {
	export ROCR_VISIBLE_DEVICES=5 HIP_VISIBLE_DEVICES=1
	[[ $(variable ROCR_VISIBLE_DEVICES) == unset ]]
	kfd_node 0 0 0
	kfd_node 1 128 0
	kfd_node 2 130 0
	kfd_node 10 129 0
	[[ $(variable ROCR_VISIBLE_DEVICES --all) == 2,1 ]]
	[[ $(variable HIP_VISIBLE_DEVICES) == unset ]]
	rm dev/dri/renderD128
	[[ $(variable ROCR_VISIBLE_DEVICES) == 1 ]]
	kfd_node 10 129 $((0xabc0123456789de))
	[[ $(variable ROCR_VISIBLE_DEVICES) == GPU-0abc0123456789de ]]
	kfd_node 11 131 $((0xabc0123456789de))
	[[ $(variable ROCR_VISIBLE_DEVICES) == 1 ]]
}
