#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The first boot of tests/packages/run: install, upgrade, and add a kernel.

load guest

@test "the manual's line installs the packages, and any user can then read the GPU" {
	[[ $(</proc/1/comm) == systemd && $(uname -r) == "$FIRST" ]]
	run ! dpkg --status dkms
	run ! dpkg --status libnl-3-dev

	eval "$(example_line install.rst 'apt install ./build')"
	built_for "$FIRST"
	[[ ! -e $ACCESS ]]
	run -0 setpriv --reuid 65534 drmtelem list --json
	check 'map(.driver) == ["virtio_gpu"], .[0].reports_load'
	[[ $(unit ActiveState) == inactive && $(unit UnitFileState) == disabled ]]
}

@test "the manual's pkg-config line builds the example, which reads the GPU" {
	cd "$BATS_TEST_TMPDIR"
	cp /usr/share/doc/drmtelem/examples/subscribe.c .
	eval "$(example install.rst 'cc subscribe.c')"
	prints_load ./a.out
}

@test "an unprivileged Prometheus with the manual's configuration scrapes the unit, with alerts" {
	eval "$(example drmtelem-serve.rst 'systemctl enable')"
	{
		echo 'global: {scrape_interval: 2s, evaluation_interval: 2s}'
		example drmtelem-serve.rst scrape_configs
	} >/etc/prometheus/prometheus.yml
	systemctl start prometheus

	wait_until curl -sf http://127.0.0.1:9090/-/ready
	wait_until prometheus_says 'query?query=drm_device_info' \
		'[.data.result[].metric.driver] == ["virtio_gpu"]'
	# shellcheck disable=SC2016
	prometheus_says rules --arg names "$(rule_names)" \
		'[.data.groups[].rules[].name] == ($names | split("\n"))'
	wait_until prometheus_says 'query?query=device:drm_load:ratio_rate5m' \
		'.data.result | length == 1'
	for service in prometheus drmtelem; do
		status=/proc/$(unit MainPID "$service")/status
		grep -P '^Uid:\t[1-9]' "$status"
		grep -P '^CapEff:\t0+$' "$status"
	done
	systemctl stop prometheus
}

@test "the manual's drop-in for cgroups lets the unit see every process" {
	eval "$(example drmtelem-serve.rst cgroups.conf)"
	wait_until serves
	run -0 curl -sf http://127.0.0.1:9226/metrics
	[[ $output == *$'\ndrm_cgroup_series_limit '* ]]
	run -1 grep '^drm_cgroup_processes_hidden.* 1$' <<<"$output"
	rm -r /etc/systemd/system/drmtelem.service.d
	systemctl daemon-reload
	systemctl restart drmtelem
}

@test "an upgrade of the module replaces the loaded one, with its access rule, under the service" {
	echo all >"$ACCESS"
	loaded=$(stat -c %i /sys/module/drm_telemetry) service=$(unit InvocationID)

	apt-get install --reinstall ./build/drmtelem-dkms_*.deb
	[[ $(stat -c %i /sys/module/drm_telemetry) != "$loaded" ]]
	reads all "$ACCESS"
	wait_until serves
	[[ $(unit InvocationID) == "$service" ]]
}

@test "removal stops the service" {
	pgrep drmtelem
	apt-get remove drmtelem libdrmtelem0 libdrmtelem-dev
	run -1 pgrep drmtelem
	[[ $(unit ActiveState) == inactive && $(unit LoadState) == not-found ]]
}

@test "an upgrade from the single package restarts the service, and its programs still run" {
	apt-get purge drmtelem
	apt-get install /mnt/share/old.deb
	eval "$(example drmtelem-serve.rst 'systemctl enable')"
	wait_until serves
	old=$(unit InvocationID)
	cc -o /root/old /usr/share/doc/drmtelem/examples/subscribe.c -ldrmtelem

	apt-get install ./build/{drmtelem,libdrmtelem0}_*.deb
	[[ $(unit InvocationID) != "$old" && $(unit UnitFileState) == enabled ]]
	wait_until serves
	[[ /proc/$(unit MainPID)/exe -ef /usr/libexec/drmtelem/drmtelem-serve ]]
	prints_load /root/old
	apt-get install ./build/libdrmtelem-dev_*.deb
}

@test "DKMS builds the module for a second kernel when its headers arrive" {
	run ! built_for "$SECOND"
	apt-get install "linux-headers-$SECOND"
	built_for "$SECOND"
	built_for "$FIRST"
}
