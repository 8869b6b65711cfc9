# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154
# The cost of a sample with one device, and with 64

needs_simulator

steady idle1 none 0
steady library1 library 1
plug 1 63
# So many devices give enough samples in a short run.
# shellcheck disable=SC2034
seconds=2
steady idle64 none 0
steady library64 library 1
unplug 1 63
