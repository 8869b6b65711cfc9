/* SPDX-License-Identifier: MIT */
#ifndef DT_DECODE_H
#define DT_DECODE_H

#include "numbers.h"

/* The bytes of a datagram that are still to decode, aligned to four. */
struct dt_cursor {
	void *data;
	size_t left;
};

struct dt_family {
	uint16_t id;		/* 0 while the kernel has none */
	uint32_t mgmt_group, sample_group;
};

enum dt_kind {
	DT_OTHER,		/* nothing that this library knows */
	DT_STATUS,		/* an error, an ack or the end of a dump */
	DT_FAMILY,		/* the generic netlink controller, about our family */
	DT_ACCESS,		/* the access setting changed while there was no device */
	DT_DEVICE,		/* which always has an id */
	DT_SAMPLE,
};

/* Strings point into the datagram. */
struct dt_message {
	enum dt_kind kind;
	uint8_t cmd;
	uint32_t seq;
	bool interrupted;	/* the dump that this is part of may be inconsistent */
	int error;
	const char *extack;
	struct dt_family family;
	struct dt_device_info device;
	uint32_t sample_id;	/* the device that @sample is of */
	struct drmtelem_sample sample;	/* starts zeroed, ends with dt_sample_release() */
};

/*
 * Decode one message and step over it, trusting none of its bytes. Returns 0,
 * -EBADMSG or -ENOMEM; @cursor advances in each case.
 */
int dt_decode(struct dt_cursor *cursor, uint16_t family_id, struct dt_message *msg);

#endif
