/* SPDX-License-Identifier: MIT */
#ifndef CLOCK_H
#define CLOCK_H

#include "base/util.h"

/* Nanoseconds since 1970: now, and at one of the kernel's timestamps. */
uint64_t wallclock_now(void);
uint64_t wallclock_at(uint64_t timestamp_ns);

#endif
