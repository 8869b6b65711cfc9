#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The series and the module must give engines the same names. Where a driver has a KUnit
# fixture, that checks it by running the driver's code. For the drivers here, the source texts
# are compared.

setup() {
	cd "$BATS_TEST_DIRNAME/../.." || return
}

class_names() {
	grep -o '\[I915_ENGINE_CLASS_[A-Z_]*\] = "[^"]*"' "$1"
}

# series_names PATCH: print the engine names that the patch uses. Where a name is not a string
# literal, print the C expression.
series_names() {
	cat "patches/$1.patch" patches/*/"$1".diff 2>/dev/null | sed -nE '
		s/^\+#define \w+_ENGINE_NAME //p
		s/^\+.*drm_sched_set_engine\([^,]*, [^,]*, ([^,]*),.*/\1/p
		s/^\+.*drm_telemetry_(engine_get|add_engine)\([^,]*, ([^,]*),.*/\2/p' |
		sed -E '/^(NULL|\w+_ENGINE_NAME)$/d' | sort -u | xargs
}

# module_names DRIVER: print the engine names in that driver's row of module/table.c.
module_names() {
	grep -q "\.name = \"$1\"" module/table.c || echo 'no such row'
	sed -n "/\.name = \"$1\"/,/^	}/p" module/table.c | grep -oP '\{ "[^"]*", \K"[^"]*"' |
		sort -u | xargs
}

@test "i915's engine classes have the same names from the series as from the module" {
	series=$(class_names drivers/gpu/drm/i915/i915_telemetry.c)
	module=$(class_names module/pmu.c)
	diff <(sort <<<"$series") <(sort <<<"$module")
}

@test "the drivers without a fixture for it have the same engines, or none, by both ways" {
	[[ $(series_names lima) == 'gp pp' && $(module_names lima) == 'gp pp' ]]

	for driver in amdxdna:amdxdna_accel_driver ethosu nouveau powervr rocket virtio-gpu:virtio_gpu; do
		echo "$driver"
		diff <(series_names "${driver%:*}") <(module_names "${driver#*:}")
	done
}
