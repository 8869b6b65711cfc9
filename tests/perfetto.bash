# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash

# decode TRACE: a line of JSON for each track, value, event and clock reading. An event is
# "! NAME" for an instant, and "[ NAME" or "]" for the ends of a slice. It goes by
# Perfetto's field numbers, so a mistake in our own .proto cannot hide itself. It does not
# use "protoc --decode_raw", which takes some strings, such as "marks", for messages.
decode() {
	perl -0777 -ne '
		sub varint {
			my $n = 0;
			/\G([\x80-\xff]*[\0-\x7f])/gc or die "cut varint";
			$n = $n << 7 | $_ & 127 for reverse unpack "C*", $1;
			$n;
		}
		# A message as a list of field number, value, field number, value...
		sub fields {
			local $_ = shift // "";
			my @fields;
			while (pos() < length) {
				my $tag = varint;
				my $size = $tag % 8 == 2 ? varint : 8;
				push @fields, $tag >> 3, $tag % 8 ? substr $_, pos, $size : varint;
				next unless $tag % 8;
				pos() + $size <= length or die "cut field";
				pos() += $size;
			}
			@fields;
		}
		sub text { defined $_[0] ? q(") . $_[0] =~ s/["\\]/\\$&/gr . q(") : "null" }

		for (@packets = fields $_; (undef, $packet) = splice @packets, 0, 2;) {
			%packet = fields $packet;
			$time = qq("at":$packet{8},"clock":$packet{58});
			if (%track = fields $packet{60}) {
				%counter = fields $track{8};
				printf qq({"described":%s,"parent":%s,"ordering":%d,"rank":%d,) .
					qq("description":%s,"unit":%s,"axis":%s}\n),
					$name{$track{1}} = text($track{2}), $name{$track{5}} // "null",
					$track{11}, $track{12}, text($track{14}),
					$counter{3} // text($counter{6}), text($counter{7});
				$is_counter{$track{1}} = defined $track{8};
			} elsif (%event = fields $packet{11}) {
				$is_counter{$event{11}} == ($event{9} == 4) or die "wrong kind of track";
				printf qq({"track":%s,$time,%s}\n), $name{$event{11}}, $event{9} == 4 ?
					sprintf q("value":%.17g), unpack "d<", $event{44} :
					q("event":) . text(("", "[ ", "]", "! ")[$event{9}] . $event{23});
			} elsif (%gpu = fields $packet{129}) {
				print qq({"gpu":$gpu{1},"khz":$gpu{2},$time}\n);
			}
			for (@snapshot = fields $packet{6}; ($id, $value) = splice @snapshot, 0, 2;) {
				%clock = $id == 1 ? fields $value : ();
				print qq({"snapshot":$clock{1},"at":$clock{2}}\n) if $id == 1;
				print qq({"primary":$value}\n) if $id == 2;
			}
		}' "$1"
}
