/* SPDX-License-Identifier: MIT */
/* The tables that tie each numeric netlink attribute to its key and to where it is stored. */
#ifndef DT_NUMBERS_H
#define DT_NUMBERS_H

#include "sample.h"

#define DT_DEVICE_KEYS (DRMTELEM_DEVICE_FREQ_MAX_HZ + 1)

struct dt_device_info {
	const char *driver, *bus_id;
	uint64_t value[DT_DEVICE_KEYS];
};

/* A numeric attribute: its type, its key in drmtelem.h, and the offset of its uint64_t. */
struct dt_number {
	uint16_t attr, key, offset;
};

/* Each ends with a key of 0. */
extern const struct dt_number dt_device_numbers[], dt_sample_numbers[];
extern const struct dt_number dt_engine_numbers[], dt_region_numbers[];

#endif
