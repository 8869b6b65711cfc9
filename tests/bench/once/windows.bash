# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154
# Windows that a subscriber and a poller miss, merge or repeat

needs_simulator

plug 1 63
drmtelem-bench windows 10000
unplug 1 63
