#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# scripts/promises, on a copy of the tree with changes planted in it.

bats_require_minimum_version 1.5.0

setup() {
	local top=$BATS_TEST_DIRNAME/../..

	# The tests share the copy's build directory.
	mkdir -p "$BATS_FILE_TMPDIR/tree"
	cd "$BATS_FILE_TMPDIR/tree" || return
	rsync -rcR "$top"/./{Makefile,scripts,tools,include,Documentation} \
		"$top"/./{tests/{bench,fixtures,mock,progs,promises},drivers/gpu/drm/telemetry_sim} .
	export CFLAGS='-O0 -g'
	src=tools/drmtelem
}

# plant FILE SED-SCRIPT: edit FILE, and fail if that changed nothing.
plant() {
	sed -i.old "$2" "$1"
	run -1 cmp -s "$1" "$1.old"
}

@test "a change to a number, a function, a key, a column, a metric, a flag or a file fails" {
	plant include/uapi/drm/drm_telemetry.h 's/A_REGION_NAME = 1/A_REGION_NAME = 2/'
	plant Documentation/netlink/specs/drm_telemetry.yaml 's/type: flag/type: u8/'
	plant "$src"/lib/libdrmtelem.map /drmtelem_fd/d
	plant "$src"/include/drmtelem.h 's/^uint64_t drmtelem_event_lost/uint32_t drmtelem_event_lost/'
	plant "$src"/lib/subscribe.c 's/^uint64_t drmtelem_event_lost/uint32_t drmtelem_event_lost/'
	plant "$src"/cmd/clients.c 's/CLIENT(pid,/FIELD("id", IN_BODY, client, pid,/'
	plant "$src"/cmd/list.c 's/"reports_load"/"has_load"/'
	plant "$src"/model/field.c '/SAMPLE(seq/d; s/"drm_suspended"/"drm_asleep"/
		s/^\tSAMPLE(busy_source/\tDEVICE_FIELD(accel_minor, UNIT_COUNT),\n&/'
	plant "$src"/model/event.c 's/"time"/"when"/'
	plant "$src"/cmd/stat/figures.c 's/"windows_lost"/"lost"/'
	plant "$src"/format/metrics.c 's/"card"/"node"/'
	plant "$src"/cmd/wait/main.c '/{ "all"/d'
	plant drivers/gpu/drm/telemetry_sim/sim_configfs.c 's/job_cycles/cycles/; s/"counter"/"count"/'

	run -1 scripts/promises --record
	for fact in 'constant DRM_TELEMETRY_A_REGION_NAME 1' 'attribute sample suspended flag' \
		'json client pid' 'json device reports_load' 'json sample seq' 'json lost time' \
		'json stat windows_lost' 'json comparison first.windows_lost' 'csv clients pid' \
		'csv watch time at 6' 'csv stat field windows_lost' 'metric drm_suspended gauge' \
		'metric drm_device_info label card' 'flag wait --all' 'configfs device job_cycles' \
		'configfs value source counter' 'csv get busy_source after regions.vram.total_bytes'; do
		echo "looking for: $fact"
		[[ $output == *"changed or gone: $fact"* ]]
	done
	[[ $output == *'[D] '*drmtelem_fd* && $output == *'[C] '*drmtelem_event_lost* ]]
	diff -r tests/promises "$BATS_TEST_DIRNAME/../promises"
}

@test "additions and private changes pass, and are recorded on request" {
	plant include/uapi/drm/drm_telemetry.h 's/.*A_REGION_TOTAL_BYTES,/&\n\tDRM_TELEMETRY_A_REGION_NEW,/'
	plant "$src"/include/drmtelem.h 's/^\tDRMTELEM_EVENT_LOST,/&\n\tDRMTELEM_EVENT_NEW,/
		s/^int drmtelem_scan.*/&\nint drmtelem_newer(void);/'
	echo 'int drmtelem_newer(void) { return 0; }' >>"$src"/lib/context.c
	echo 'DRMTELEM_9 { global: drmtelem_newer; } DRMTELEM_0.1;' >>"$src"/lib/libdrmtelem.map
	plant "$src"/lib/internal.h 's/^\tchar name.32.;/\tlong private_field;\n&/'
	plant "$src"/model/field.c 's/^\t{}$/\tDEVICE_FIELD(accel_minor, UNIT_COUNT),\n&/'

	run -0 scripts/promises
	[[ $output == *'new: json sample accel_minor number'* ]]
	run -0 scripts/promises --record
	grep -x 'constant DRM_TELEMETRY_A_REGION_NEW 4' tests/promises/names
	grep drmtelem_newer tests/promises/libdrmtelem.abi
}
