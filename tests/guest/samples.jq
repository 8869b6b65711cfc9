# SPDX-License-Identifier: GPL-2.0-only
# jq functions for the guest suites. Most take an array of drmtelem's JSON lines.

def samples: map(select(.type == "sample"));

# Every pair of neighbouring elements, as [before, after]
def pairs: [range(1; length) as $i | .[$i - 1:$i + 1]];

def near($want; $within): type == "number" and (. - $want | fabs) <= $within;

# The array with adjacent duplicates removed, as uniq(1) does
def runs: .[:1] + (pairs | map(select(.[0] != .[1])[1]));

# The load in percent between the first sample and the last
def duty: 100 * (.[-1].busy_ns - .[0].busy_ns) / (.[-1].timestamp_ns - .[0].timestamp_ns);

# True if one device's samples follow each other with no gap in seq, time or busy time
def tiles: length > 1 and (pairs | all(
	.[1].seq == .[0].seq + 1 and
	.[1].timestamp_ns - .[1].window_ns == .[0].timestamp_ns and
	.[1].window_busy_ns == .[1].busy_ns - .[0].busy_ns and
	.[1].window_busy_ns <= .[1].window_ns));
