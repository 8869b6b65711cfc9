# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154
# top and nvtop at one refresh a second, among 2,000 processes with 50 descriptors each. Ten of
# them are DRM clients. First those ten and 90 others wake four times a second, and then all do.

((round == 1)) || exit 0

# screen WAKING SUBJECT SETTLE-SECONDS SECONDS COMMAND...
screen() {
	drmtelem-bench among 2000 50 10 1 "$1" "/dev/dri/$card" drmtelem-bench screen "${@:2}"
}

screen 100 nvtop 0 2 "$bench/../../build/nvtop/nvtop" --delay 10
screen 100 top 2 6 drmtelem top
screen 2000 top-waking 2 3 drmtelem top
