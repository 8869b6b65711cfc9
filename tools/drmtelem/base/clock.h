/* SPDX-License-Identifier: MIT */
#ifndef CLOCK_H
#define CLOCK_H

#include "base/util.h"

/* The time on CLOCK_MONOTONIC. All deadlines use this clock. */
uint64_t now_ns(void);
void sleep_ns(uint64_t ns);

/* The CPU time that this process has used. */
uint64_t cpu_time_ns(void);

/* The timeout for poll() that ends at @deadline, rounded up; -1 for NEVER. */
int timeout_ms(uint64_t deadline);

/* A time of now_ns() as one of the kernel's timestamps. They differ in a time namespace. */
uint64_t timestamp_at(uint64_t ns);

/* Nanoseconds since 1970: now, and at one of the kernel's timestamps. */
uint64_t wallclock_now(void);
uint64_t wallclock_at(uint64_t timestamp_ns);

#endif
