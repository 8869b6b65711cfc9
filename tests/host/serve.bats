#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# What needs no kernel of drmtelem serve, and the alert rules.

load cli

@test "serve refuses a bad address or limit, and a kernel without the family" {
	for address in 9226 localhost 127.0.0.1: 127.0.0.1:65536 127.0.0.1:http ::1:9226; do
		refuses 2 "bad address '$address'" serve --listen "$address"
	done
	refuses 2 'at most 4096' serve --max-connections 4097
	refuses 2 'at most 3600s' serve --idle-timeout 2h
	refuses 2 'at most 100000' serve --cgroups --cgroup-series 100001
	refuses 2 'at most 3600s' serve --cgroups --cgroup-interval 2h
	refuses 2 --cgroup-series serve --cgroups --cgroup-series 0
	refuses 2 --cgroup-expiry serve --cgroups --cgroup-expiry soon
	refuses 2 'need --cgroups' serve --cgroup-series 10
	refuses 1 CONFIG_DRM_TELEMETRY serve --listen 127.0.0.1:0
}

@test "serve refuses to start without descriptors for one connection" {
	# The leak check needs descriptors too.
	ASAN_OPTIONS=detect_leaks=0 run -1 prlimit --nofile=7 drmtelem serve --listen 127.0.0.1:0
	[[ $output == *"raise 'ulimit -n'" ]]
}

@test "the alert rules fire when they should, and only then" {
	promtool test rules "$BATS_TEST_DIRNAME/alerts.yml"
}
