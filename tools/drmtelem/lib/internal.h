/* SPDX-License-Identifier: MIT */
#ifndef DT_INTERNAL_H
#define DT_INTERNAL_H

#include "decode.h"
#include "meter.h"

/* A socket, with what was last read from it. */
struct dt_channel {
	struct nl_sock *sock;
	void *buffer;
	struct dt_cursor cursor;
	struct dt_message msg;
};

/* What drmtelem_client_read() keeps. Starts zeroed. */
struct dt_clients {
	void *this_round, *last_round;	/* trees of tsearch(), by drm-client-id */
	struct dt_client *spare;	/* in neither tree */
};

struct drmtelem_device {
	struct drmtelem *ctx;
	char name[32];
	char *driver, *bus_id;
	uint64_t value[DT_DEVICE_KEYS];
	void *data;

	struct dt_meter meter;		/* of a drmtelem_measure() that is under way */
	struct drmtelem_sample previous; /* of drmtelem_query_span(), if its timestamp is set */
	struct dt_clients clients;

	unsigned int pending;		/* a bit for each type of event not yet reported */
	struct drmtelem_device *next_pending;
	bool muted;
	bool needs_query;		/* the subscriber may lack its present state */
	bool sampled;			/* one has been reported, and these are from the last: */
	bool suspended;
	uint64_t seq, timestamp_ns;
};

struct dt_devices {
	struct drmtelem_device **at;	/* sorted by id */
	size_t count;
};

struct drmtelem_event {
	enum drmtelem_event_type type;
	struct drmtelem_device *device;
	const struct drmtelem_sample *sample;
	uint64_t lost;
};

struct drmtelem {
	/* Two sockets, so that a reply is never dropped because samples fill the buffer. */
	struct dt_channel requests, events;
	uint32_t request_seq;
	struct dt_family family;
	struct dt_devices devices;

	bool subscribed, wants_samples;
	uint16_t joined_id;		/* the family whose groups the socket is in */
	bool overrun;			/* catch up once the socket is drained */
	bool stale;			/* list the devices again before reading on */
	bool any_needs_query;
	bool refilter;			/* the set of muted devices has changed */
	struct drmtelem_device *pending_head, *pending_tail;
	struct drmtelem_event event;

	char error[256];
};

/* error.c */
int dt_fail(struct drmtelem *ctx, int err, const char *fmt, ...)
	__attribute__((format(printf, 3, 4)));
int dt_fail_errno(struct drmtelem *ctx, int err, const char *doing);

/* channel.c */
int dt_channel_open(struct drmtelem *ctx, struct dt_channel *channel);
void dt_channel_close(struct dt_channel *channel);
int dt_channel_next(struct dt_channel *channel, uint16_t family_id, int flags);

/* request.c: dt_request_one() leaves the reply in ctx->requests.msg */
int dt_request_family(struct drmtelem *ctx, struct dt_family *family);
int dt_request_loaded_family(struct drmtelem *ctx, struct dt_family *family);
int dt_request_one(struct drmtelem *ctx, uint8_t cmd, uint32_t id);
int dt_request_devices(struct drmtelem *ctx, struct dt_devices *found);

/* device.c */
struct drmtelem_device *dt_device_new(struct drmtelem *ctx, const struct dt_device_info *info);
void dt_device_free(struct drmtelem_device *dev);
struct drmtelem_device *dt_devices_find(const struct dt_devices *devices, uint64_t id);
int dt_devices_insert(struct dt_devices *devices, struct drmtelem_device *dev);
void dt_devices_remove(struct dt_devices *devices, struct drmtelem_device *dev);
void dt_devices_clear(struct dt_devices *devices);

/* client.c */
void dt_clients_release(struct dt_clients *clients);

/* mute.c */
int dt_mute_apply(struct drmtelem *ctx);

/* hotplug.c */
int dt_hotplug_seen(struct drmtelem *ctx, const struct dt_device_info *info);
void dt_hotplug_gone(struct drmtelem_device *dev);
void dt_hotplug_set_family(struct drmtelem *ctx, const struct dt_family *family);
int dt_hotplug_resolve(struct drmtelem *ctx);
int dt_hotplug_list(struct drmtelem *ctx);
bool dt_hotplug_next(struct drmtelem *ctx);
void dt_hotplug_end_event(struct drmtelem *ctx);

#endif
