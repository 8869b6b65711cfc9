# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154
# The CPU time that 'drmtelem stat' and jq take to sum up five minutes of a recording

# The kernel makes no difference, and the count does not vary.
[[ $kernel == series ]] && ((round == 1)) || exit 0

"$bench/make-recording" 6000 >recording
for _ in warm-up measurement; do
	drmtelem-bench command stat drmtelem stat --input recording >figures
	drmtelem-bench command jq jq -n "reduce inputs.window_busy_ns as \$n (0; . + \$n)" \
		recording >>figures
done
cat figures
