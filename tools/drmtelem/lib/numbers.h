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

/*
 * Where a struct holds each number, by the attribute's type and by its key. An entry is the
 * offset of the end of the uint64_t, so that 0 means that there is no such number.
 */
struct dt_numbers {
	uint16_t by_type[DT_NUMBERS_MAX], by_key[DT_NUMBERS_MAX];
};

extern const struct dt_numbers dt_device_numbers, dt_sample_numbers;
extern const struct dt_numbers dt_engine_numbers, dt_region_numbers;

#endif
