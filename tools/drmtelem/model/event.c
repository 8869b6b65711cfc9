// SPDX-License-Identifier: MIT
#include "model/event.h"

#define CONTEXT(member, in) FIELD(#member, IN_BODY, context, member, in)

/* These names never change. A new field goes at the very end, so that no CSV column moves. */
static const struct field hotplug_fields[] = {
	NAME_FIELDS,
	FIELD("time", IN_BODY, event, time_ns, UNIT_TIME),
	{}
};

static const struct field lost_fields[] = {
	NAME_FIELDS,
	FIELD("time", IN_BODY, event, time_ns, UNIT_TIME),
	FIELD("count", IN_BODY, event, count, UNIT_COUNT),
	{}
};

static const struct field cpu_fields[] = {
	NAME_FIELDS,
	FIELD("time", IN_BODY, context, time_ns, UNIT_TIME),
	CONTEXT(timestamp_ns, UNIT_NS),
	CONTEXT(window_ns, UNIT_NS),
	CONTEXT(load_percent, UNIT_PERCENT),
	CONTEXT(busiest_load_percent, UNIT_PERCENT),
	CONTEXT(busiest_freq_hz, UNIT_HZ),
	FIELD("load_percent", IN_CPU, dt_part, load_percent, UNIT_PERCENT),
	FIELD("freq_hz", IN_CPU, dt_part, freq_hz, UNIT_HZ),
	{}
};

static const struct field client_fields[] = {
	NAME_FIELDS,
	FIELD("time", IN_BODY, context, time_ns, UNIT_TIME),
	CONTEXT(timestamp_ns, UNIT_NS),
	CONTEXT(window_ns, UNIT_NS),
	CONTEXT(pid, UNIT_COUNT),
	CONTEXT(name, UNIT_TEXT),
	CONTEXT(user, UNIT_TEXT),
	CONTEXT(cmdline, UNIT_TEXT),
	CONTEXT(cgroup, UNIT_TEXT),
	CONTEXT(load_percent, UNIT_PERCENT),
	ENGINE_FIELD(load_percent, UNIT_PERCENT),
	REGION_FIELD(used_bytes, UNIT_BYTES),
	{}
};

static const struct field mark_fields[] = {
	NAME_FIELDS,
	FIELD("time", IN_BODY, context, time_ns, UNIT_TIME),
	CONTEXT(timestamp_ns, UNIT_NS),
	CONTEXT(name, UNIT_TEXT),
	{}
};

static const struct {
	const char *name;
	const struct field *fields;
} types[EVENT_TYPES] = {
	[EVENT_SAMPLE] = { "sample", sample_fields },
	[EVENT_ADDED] = { "added", hotplug_fields },
	[EVENT_REMOVED] = { "removed", hotplug_fields },
	[EVENT_LOST] = { "lost", lost_fields },
	[EVENT_CPU] = { "cpu", cpu_fields },
	[EVENT_CLIENT] = { "client", client_fields },
	[EVENT_MARK] = { "mark", mark_fields },
};

const char *event_type_name(enum event_type type)
{
	return types[type].name;
}

const struct field *event_fields(enum event_type type)
{
	return types[type].fields;
}
