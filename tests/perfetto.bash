# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash

# decode TRACE: a line of JSON for each value and each clock reading. It goes by
# Perfetto's field numbers, so a mistake in our own .proto cannot hide itself.
decode() {
	protoc --decode_raw <"$1" | perl -0ne '
		for (split /^1 \{\n/m) {
			$name{$1} = $2 if /^  60 \{\s+1: (\d+)\s+2: (".*")\s+8: ""/m;
			printf qq({"track":%s,"at":%s,"value":%.17g,"clock":%s}\n),
				$name{$2}, $1, unpack("d>", pack "H*", $3), $4
				if /^  8: (\d+)\s+10: \d+\s+11 \{\s+9: 4\s+11: (\d+)\s+44: 0x(\w+)\s+\}\s+58: (\d+)/m;
			next unless /^  6 \{/;
			print qq({"snapshot":$1,"at":$2}\n) while /1 \{\s+1: (\d+)\s+2: (\d+)/g;
			print qq({"primary":$1}\n) if /^    2: (\d+)/m;
		}'
}
