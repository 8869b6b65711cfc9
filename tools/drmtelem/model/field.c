// SPDX-License-Identifier: MIT
#include "model/field.h"

#define SAMPLE(member, ...) FIELD(#member, IN_BODY, drmtelem_sample, member, __VA_ARGS__)
#define METRIC(place, key, help) .rank = (place), .metric = (key), .label = (help)

const char *const group_names[HOLDERS] = {
	[IN_FREQUENCY] = "frequencies",
	[IN_ENGINE] = "engines",
	[IN_REGION] = "regions",
	[IN_CPU] = "cpus",
};

/* These names never change. A new field goes at the very end, so that no CSV column moves. */
const struct field sample_fields[] = {
	NAME_FIELDS,
	SAMPLE(seq, UNIT_COUNT),
	FIELD("time", IN_BODY, drmtelem_sample, time_ns, UNIT_TIME),
	SAMPLE(timestamp_ns, UNIT_NS),
	SAMPLE(suspended, UNIT_FLAG,
	       METRIC(10, "drm_suspended", "1 while the device is suspended, else 0.")),
	SAMPLE(load_percent, UNIT_PERCENT),
	SAMPLE(window_ns, UNIT_NS),
	SAMPLE(window_busy_ns, UNIT_NS),
	SAMPLE(window_idle_ns, UNIT_NS),
	SAMPLE(busy_ns, UNIT_NS,
	       METRIC(2, "drm_busy_seconds_total", "Time that the device has been busy.")),
	SAMPLE(busy_cycles, UNIT_CYCLES,
	       METRIC(3, "drm_busy_cycles_total",
		      "Clock cycles that the device has been busy for.")),
	SAMPLE(freq_hz, UNIT_HZ,
	       METRIC(7, "drm_frequency_hertz",
		      "Frequency of the main clock; absent while unknown.")),
	SAMPLE(freq_limit_hz, UNIT_HZ,
	       METRIC(8, "drm_frequency_limit_hertz", "Highest frequency allowed at present.")),
	DEVICE_FIELD(freq_max_hz, UNIT_HZ,
		     METRIC(9, "drm_frequency_max_hertz", "Highest frequency of the hardware.")),
	DEVICE_FIELD(period_ns, UNIT_NS),

	ENGINE_FIELD(load_percent, UNIT_PERCENT),
	ENGINE_FIELD(capacity, UNIT_COUNT,
		     METRIC(6, "drm_engine_capacity", "Number of identical units in an engine.")),
	ENGINE_FIELD(window_busy_ns, UNIT_NS),
	ENGINE_FIELD(busy_ns, UNIT_NS,
		     METRIC(5, "drm_engine_busy_seconds_total",
			    "Time that an engine has been busy, summed over its capacity.")),

	REGION_FIELD(used_bytes, UNIT_BYTES,
		     METRIC(13, "drm_memory_used_bytes",
			    "Bytes in use in a region; regions may overlap.")),
	REGION_FIELD(total_bytes, UNIT_BYTES,
		     METRIC(14, "drm_memory_size_bytes", "Size of a region.")),

	SAMPLE(busy_source, UNIT_BUSY_SOURCE,
	       METRIC(1, "drm_load_info", "How busy time is measured; always 1.")),
	SAMPLE(suspended_ns, UNIT_NS,
	       METRIC(11, "drm_suspended_seconds_total",
		      "Time that the device has been suspended.")),
	SAMPLE(window_suspended_ns, UNIT_NS),
	SAMPLE(unseen_ns, UNIT_NS,
	       METRIC(4, "drm_unseen_seconds_total",
		      "Time with work that the busy times leave out.")),
	SAMPLE(resets, UNIT_COUNT,
	       METRIC(12, "drm_resets_total", "Times that the device has been reset.")),
	DEVICE_FIELD(temperature_celsius, UNIT_CELSIUS,
		     METRIC(15, "drm_temperature_celsius",
			    "Temperature of the device; absent while unknown.")),
	DEVICE_FIELD(power_watts, UNIT_WATTS,
		     METRIC(16, "drm_power_watts",
			    "Power that the device draws; absent while unknown.")),
	{}
};
