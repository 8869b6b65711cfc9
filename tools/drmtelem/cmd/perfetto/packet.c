// SPDX-License-Identifier: MIT
#include "cmd/perfetto/packet.h"
#include "trace.pb-c.h"

/* "drm" in ASCII: far above the sequence ids of a system trace, which count from 1. */
#define SEQUENCE_ID 0x64726d

static void add(struct buf *out, struct PF__PACKET *packet)
{
	struct PF__TRACE trace = PF__TRACE__INIT;

	packet->trusted_packet_sequence_id = SEQUENCE_ID;
	trace.packet = &packet;
	trace.n_packet = 1;
	buf_reserve(out, pf__trace__get_packed_size(&trace));
	out->len += pf__trace__pack(&trace, (uint8_t *)out->data + out->len);
}

void packet_clocks(struct buf *out, uint64_t monotonic_ns, uint64_t boot_ns, uint64_t wall_ns)
{
	const int ids[] = {
		PF__CLOCK_ID__MONOTONIC, PF__CLOCK_ID__BOOTTIME, PF__CLOCK_ID__REALTIME
	};
	const uint64_t times[] = { monotonic_ns, boot_ns, wall_ns };
	struct PF__CLOCK clocks[ARRAY_SIZE(ids)], *known[ARRAY_SIZE(ids)];
	struct PF__SNAPSHOT snapshot = PF__SNAPSHOT__INIT;
	struct PF__PACKET packet = PF__PACKET__INIT;

	for (size_t i = 0; i < ARRAY_SIZE(ids); i++) {
		pf__clock__init(&clocks[i]);
		clocks[i].clock_id = ids[i];
		clocks[i].timestamp = times[i];
		if (times[i] != UNKNOWN)
			known[snapshot.n_clocks++] = &clocks[i];
	}
	snapshot.clocks = known;
	/* Perfetto drops what it cannot convert to the trace's clock, by default BOOTTIME. */
	snapshot.has_primary_trace_clock = boot_ns == UNKNOWN;
	snapshot.primary_trace_clock = PF__CLOCK_ID__MONOTONIC;
	packet.clock_snapshot = &snapshot;
	add(out, &packet);
}

void packet_track(struct buf *out, const struct track_descriptor *descriptor)
{
	struct PF__COUNTER counter = PF__COUNTER__INIT;
	struct PF__PACKET packet = PF__PACKET__INIT;
	struct PF__TRACK track = PF__TRACK__INIT;

	/* Of our units, Perfetto has a number only for bytes. */
	counter.has_unit = descriptor->unit && !strcmp(descriptor->unit, "bytes");
	counter.unit = PF__COUNTER__UNIT__BYTES;
	counter.unit_name = counter.has_unit ? NULL : (char *)descriptor->unit;
	counter.y_axis_share_key = descriptor->shares_axis ? (char *)descriptor->unit : NULL;

	track.uuid = descriptor->uuid;
	track.name = (char *)descriptor->name;
	track.description = (char *)descriptor->description;
	track.has_parent_uuid = descriptor->parent != 0;
	track.parent_uuid = descriptor->parent;
	track.sibling_order_rank = descriptor->rank;
	track.has_child_ordering = !descriptor->counter;
	track.child_ordering = PF__TRACK__ORDERING__EXPLICIT;
	track.counter = descriptor->counter ? &counter : NULL;
	packet.track_descriptor = &track;
	add(out, &packet);
}

static void add_at(struct buf *out, struct PF__PACKET *packet, uint64_t at_ns)
{
	packet->has_timestamp = true;
	packet->timestamp = at_ns;
	packet->has_timestamp_clock_id = true;
	packet->timestamp_clock_id = PF__CLOCK_ID__MONOTONIC;
	add(out, packet);
}

static void add_event(struct buf *out, int type, uint64_t uuid, uint64_t at_ns, const char *name,
		      double value)
{
	struct PF__PACKET packet = PF__PACKET__INIT;
	struct PF__EVENT event = PF__EVENT__INIT;

	event.type = type;
	event.track_uuid = uuid;
	event.name = (char *)name;
	event.has_double_counter_value = type == PF__EVENT__TYPE__COUNTER;
	event.double_counter_value = value;
	packet.track_event = &event;
	add_at(out, &packet, at_ns);
}

void packet_value(struct buf *out, uint64_t uuid, uint64_t at_ns, double value)
{
	add_event(out, PF__EVENT__TYPE__COUNTER, uuid, at_ns, NULL, value);
}

void packet_instant(struct buf *out, uint64_t uuid, uint64_t at_ns, const char *name)
{
	add_event(out, PF__EVENT__TYPE__INSTANT, uuid, at_ns, name, 0);
}

void packet_begin(struct buf *out, uint64_t uuid, uint64_t at_ns, const char *name)
{
	add_event(out, PF__EVENT__TYPE__BEGIN, uuid, at_ns, name, 0);
}

void packet_end(struct buf *out, uint64_t uuid, uint64_t at_ns)
{
	add_event(out, PF__EVENT__TYPE__END, uuid, at_ns, NULL, 0);
}

void packet_gpu_frequency(struct buf *out, uint32_t gpu_id, uint64_t at_ns, uint32_t khz)
{
	struct PF__FREQUENCY frequency = PF__FREQUENCY__INIT;
	struct PF__PACKET packet = PF__PACKET__INIT;

	frequency.gpu_id = gpu_id;
	frequency.frequency_khz = khz;
	packet.generic_gpu_frequency_event = &frequency;
	add_at(out, &packet, at_ns);
}

/* A packet is one byte of tag, a length with 7 bits in each byte, and that many bytes. */
size_t packet_size(const char *data)
{
	size_t len = 0, at = 0;

	do {
		len |= (size_t)(data[at + 1] & 0x7f) << (7 * at);
	} while (data[++at] & 0x80);
	return 1 + at + len;
}
