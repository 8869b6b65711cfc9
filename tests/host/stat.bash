# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Context lines for made-up recordings. The first window of "windows" starts at 1000 ms.

# mark MS NAME
mark() {
	echo "{\"type\":\"mark\",\"timestamp_ns\":${1}000000,\"name\":\"$2\"}"
}

# cpu END_MS LENGTH_MS LOAD BUSIEST_LOAD
cpu() {
	echo "{\"type\":\"cpu\",\"timestamp_ns\":${1}000000,\"window_ns\":${2}000000," \
		"\"load_percent\":$3,\"busiest_load_percent\":$4}"
}
