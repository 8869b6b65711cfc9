#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The command line, and what needs no device.

load cli

@test "every built-in command is listed, and has help with examples" {
	for command in list get watch wait record stat metrics; do
		run -0 drmtelem --help
		[[ $output == *$'\n'"  $command "* ]]
		run -0 drmtelem "$command" --help
		[[ $output == "Usage: drmtelem $command "*Examples:*"drmtelem $command"* ]]
		[[ $(drmtelem help "$command") == "$output" ]]
	done
}

@test "--version prints the version" {
	run -0 drmtelem --version
	[[ $output =~ ^drmtelem\ [0-9]+\.[0-9]+\.[0-9]+$ ]]
}

@test "a kernel without the family is told of the module, of modprobe and of the option" {
	for command in list get watch 'wait --suspended' metrics 'stat -- touch ran'; do
		# shellcheck disable=SC2086
		refuses 1 'no drm-telemetry*drm_telemetry*make install*modprobe drm_telemetry*CONFIG_DRM_TELEMETRY' $command
	done
	[[ ! -e ran ]]
}

@test "a missing or unknown command is bad usage, and the commands are named" {
	refuses 2 'no command*--help'
	refuses 2 "unknown command 'wach'*list, get, watch" wach
}

@test "a bad option is named, with where to find the good ones" {
	refuses 2 "unknown option '--jsn'*drmtelem get --help" get --jsn
	refuses 2 "unknown option '-x'" get -Jx
	refuses 2 '--device needs a value' list --device
	refuses 2 "no value is allowed in '--json=1'" get --json=1
	refuses 2 "unexpected argument 'card0'*-d" watch card0
	refuses 2 'one of --json and --csv' get --json --csv
}

@test "an unknown field is refused, and the valid ones are named" {
	refuses 2 "unknown field 'lod'*load_percent*regions.NAME.used_bytes" get --fields device,lod
	for path in '' 'seq,' seq.x regions. regions.vram.used regions.vram.used_bytes.x; do
		refuses 2 'unknown field' watch --fields "$path"
	done
	refuses 2 "unknown field 'seq'*render_minor" list --fields seq
}

@test "a bad duration is refused with examples of good ones" {
	for value in '' s -1s 2x 1,5s 1e3 0x10 nan 1.2.3s 99999999999999999999s 999999d; do
		refuses 2 "bad duration '$value' for --duration*250ms" watch --duration "$value"
	done
	refuses 2 'the least is 1ms' watch --interval 0
}

@test "a bad count, percentage or size is refused" {
	for value in 0 -1 1.5 3x; do
		refuses 2 "bad count '$value'" watch -n "$value"
	done
	for value in 101 -1 ten; do
		refuses 2 "bad percentage '$value'" wait --load-above "$value"
	done
	for value in vram 8G =8G vram= vram=8X vram=101% vram=-1 vram=99999999T; do
		refuses 2 "bad value '$value' for --free-above*vram=512M" wait --free-above "$value"
	done
}

@test "values with units get past the parser" {
	refuses 1 CONFIG_DRM_TELEMETRY wait --for 250ms --for 1.5m --for .5 --timeout 1h \
		--load-below 12.5% --free-above vram=1.5GiB --used-above gtt=512M --used-above a=50%
}

@test "wait refuses to wait for nothing, or for the impossible" {
	refuses 2 'nothing to wait for*--load-above' wait --for 1s
	refuses 2 'can never hold' wait --load-below 0
	refuses 2 'can never hold' wait --load-above 100
	refuses 2 'can never hold' wait --used-above vram=100%
}

@test "stat takes a command, or up to 16 inputs" {
	refuses 2 'nothing to sum up' stat
	refuses 2 'not both' stat --input a -- true
	refuses 2 'at most 16 inputs' stat --input={1..17}
	refuses 2 'only one input can be stdin' stat -i - -i a -i -
}

@test "an error stays one line of text, whatever the argument holds" {
	run -2 drmtelem $'a\nb\e[2J\xff'
	[[ $output == *"'a\\x0ab\\x1b[2J\\xff'"* ]]
}

@test "a program of its own is found beside drmtelem in any prefix" {
	mkdir -p 'my prefix'/{bin,libexec/drmtelem}
	cp "$(command -v drmtelem)" 'my prefix/bin'
	ln -s 'my prefix/bin/drmtelem' link
	printf '#!/bin/sh\necho "top: $*"; exit 7\n' >'my prefix/libexec/drmtelem/drmtelem-top'
	chmod +x 'my prefix/libexec/drmtelem/drmtelem-top'

	run -7 ./link top -d card0
	[[ $output == 'top: -d card0' ]]
	run -1 env PATH=/nonexistent ./link serve
	[[ $output == 'drmtelem: drmtelem-serve is not installed; install libmicrohttpd'* ]]
}
