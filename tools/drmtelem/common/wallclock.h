/* SPDX-License-Identifier: MIT */
#ifndef WALLCLOCK_H
#define WALLCLOCK_H

#include "util.h"

/* Nanoseconds since 1970: now, and at one of the kernel's timestamps. */
uint64_t wallclock_now(void);
uint64_t wallclock_at(uint64_t timestamp_ns);

#endif
