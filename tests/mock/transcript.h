/* SPDX-License-Identifier: MIT */
/* What recvfrom() gave, call by call: the mock writes this, and a fuzzer reads it. */
#ifndef TRANSCRIPT_H
#define TRANSCRIPT_H

#include <stdint.h>

/* The datagram follows. */
struct transcript_entry {
	uint16_t len;
	uint8_t error;
	uint8_t from_process;
};

#endif
