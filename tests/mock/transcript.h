/* SPDX-License-Identifier: MIT */
/* A transcript records the result of each recvfrom(). The mock writes it, and a fuzzer reads it. */
#ifndef TRANSCRIPT_H
#define TRANSCRIPT_H

#include <stdint.h>

/* Each entry is followed by its datagram, of len bytes. */
struct transcript_entry {
	uint16_t len;
	uint8_t error;
	uint8_t from_process;
};

#endif
