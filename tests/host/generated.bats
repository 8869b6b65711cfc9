# SPDX-License-Identifier: GPL-2.0-only

bats_require_minimum_version 1.5.0

@test "the generated files match the spec, and one that does not is named" {
	cd "$BATS_TEST_DIRNAME/../.."
	scripts/generate --check

	cp -r --parents scripts include/uapi drivers/gpu/drm/telemetry/*_nl.? Documentation/netlink \
		"$BATS_TEST_TMPDIR"
	cd "$BATS_TEST_TMPDIR"
	sed -i 's/name: busy-cycles/name: work-cycles/; s/- busy-cycles/- work-cycles/' \
		Documentation/netlink/specs/drm_telemetry.yaml
	run -1 scripts/generate --check
	[[ $output == *'include/uapi/drm/drm_telemetry.h is stale'* ]]
}
