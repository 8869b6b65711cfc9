# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154
# The cost of one reading

drmtelem-bench query "$card"
drmtelem-bench get "$card"
