# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2034,SC2154
# Helpers for the suites of tests/packages/run. Each test starts from the system that the one
# before it left, since an installation takes minutes under emulation.

load ../guest/helpers
load ../manual

export DEBIAN_FRONTEND=noninteractive HOME=/root
ACCESS=/sys/module/drm_telemetry/parameters/telemetry_access
read -r FIRST </srv/first-kernel
read -r SECOND </srv/second-kernel

setup() {
	cd /checkout || return
}

teardown() {
	((${#spawned[@]} == 0)) || kill "${spawned[@]}"
	[[ ${BATS_TEST_COMPLETED:-} ]] || journalctl -n 10 -u drmtelem -u prometheus
}

# The manual's commands use sudo, and the tests are root already.
sudo() {
	"$@"
}

# unit PROPERTY [UNIT]
unit() {
	systemctl show --value --property "$1" "${2:-drmtelem}"
}

# Succeed if the service exports the guest's GPU.
serves() {
	curl -sf http://127.0.0.1:9226/metrics | grep '^drm_busy_seconds_total{' >/dev/null
}

# prints_load PROGRAM: a build of subscribe.c must print the GPU's load.
prints_load() {
	spawn "$1" >"$BATS_TEST_TMPDIR/load"
	wait_until grep -Ex 'card0 [0-9.]+%' "$BATS_TEST_TMPDIR/load"
}

# prometheus_says PATH FILTER: succeed if jq's FILTER is true of that page of the API.
prometheus_says() {
	curl -sfg "http://127.0.0.1:9090/api/v1/$1" | jq -e "${@:2}" >/dev/null
}

# built_for RELEASE
built_for() {
	[[ $(dkms status -k "$1") == drmtelem/*": installed" ]]
}
