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

/* No attribute's type, and no key in drmtelem.h, is this high. */
#define DT_NUMBERS_MAX 32

struct dt_numbers {
	/* By attribute type: the offset at which its uint64_t ends, or 0 if it is not a number */
	uint16_t end_of[DT_NUMBERS_MAX];
	/* By key: the type of its attribute, or 0, which no attribute has */
	uint8_t type_of[DT_NUMBERS_MAX];
};

extern const struct dt_numbers dt_device_numbers, dt_sample_numbers;
extern const struct dt_numbers dt_engine_numbers, dt_region_numbers;

#endif
