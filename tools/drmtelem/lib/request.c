// SPDX-License-Identifier: MIT
/* Requests to the kernel, and their replies. */
#include <errno.h>
#include <string.h>
#include <sys/socket.h>

#include <linux/genetlink.h>
#include <netlink/msg.h>

#include "drm_telemetry.h"
#include "internal.h"

#define REQUEST_SIZE	64
#define DUMP_TRIES	100

static int connect_once(struct drmtelem *ctx)
{
	int on = 1, err;

	if (ctx->requests.sock)
		return 0;
	err = dt_channel_open(ctx, &ctx->requests);
	if (err)
		return err;
	if (!setsockopt(nl_socket_get_fd(ctx->requests.sock), SOL_NETLINK, NETLINK_EXT_ACK,
			&on, sizeof(on)))
		return 0;
	err = dt_fail_errno(ctx, -errno, "ask for extended acks");
	dt_channel_close(&ctx->requests);
	return err;
}

/* Send a request with one attribute, or without @value a dump. No ack is asked for. */
static int send_request(struct drmtelem *ctx, uint16_t family_id, uint8_t cmd, int attr,
			const void *value, int size)
{
	struct genlmsghdr header = { .cmd = cmd, .version = DRM_TELEMETRY_FAMILY_VERSION };
	int flags = NLM_F_REQUEST | (value ? 0 : NLM_F_DUMP);
	struct nl_msg *msg;
	int err;

	err = connect_once(ctx);
	if (err)
		return err;
	msg = nlmsg_alloc_size(REQUEST_SIZE);
	/* Write the generic netlink header here, so that the library needs no libnl-genl. */
	if (!msg || !nlmsg_put(msg, NL_AUTO_PORT, ++ctx->request_seq, family_id, 0, flags) ||
	    nlmsg_append(msg, &header, sizeof(header), NLMSG_ALIGNTO) ||
	    (value && nla_put(msg, attr, size, value)))
		err = -ENOMEM;
	else if (nl_send(ctx->requests.sock, msg) < 0)
		err = -errno;
	nlmsg_free(msg);
	return err ? dt_fail_errno(ctx, err, "send a request to the kernel") : 0;
}

static int fail_no_family(struct drmtelem *ctx)
{
	return dt_fail(ctx, -EPROTONOSUPPORT,
		       "this kernel has no " DRM_TELEMETRY_FAMILY_NAME " netlink family");
}

/* Get the next message of kind @wanted, or the status, that answers the last request. */
static int receive(struct drmtelem *ctx, enum dt_kind wanted)
{
	const struct dt_message *msg = &ctx->requests.msg;
	int err;

	do {
		err = dt_channel_next(&ctx->requests, ctx->family.id, 0);
		if (err && err != -EINTR) {
			/* A dump cannot be cancelled, so start again with a new socket. */
			dt_channel_close(&ctx->requests);
			return dt_fail_errno(ctx, err, "read the kernel's reply");
		}
	} while (err || msg->seq != ctx->request_seq ||
		 (msg->kind != wanted && msg->kind != DT_STATUS));

	if (msg->kind != DT_STATUS || !msg->error)
		return 0;
	/* Without the family, both a look-up and a request to its old id give ENOENT. */
	if (msg->error == -ENOENT)
		return fail_no_family(ctx);
	if (msg->extack && strcspn(msg->extack, "\n"))
		return dt_fail(ctx, msg->error, "%.*s", (int)strcspn(msg->extack, "\n"),
			       msg->extack);
	return dt_fail_errno(ctx, msg->error, "get an answer from the kernel");
}

static int receive_one(struct drmtelem *ctx, enum dt_kind wanted)
{
	int err = receive(ctx, wanted);

	if (!err && ctx->requests.msg.kind != wanted)
		return dt_fail(ctx, -EBADMSG, "the kernel's reply is empty");
	return err;
}

/*
 * Look up the family and its groups in one round trip; libnl would take one for each. If
 * the family is not there, the kernel first tries to load the module that has it.
 */
int dt_request_family(struct drmtelem *ctx, struct dt_family *family)
{
	int err = send_request(ctx, GENL_ID_CTRL, CTRL_CMD_GETFAMILY, CTRL_ATTR_FAMILY_NAME,
			       DRM_TELEMETRY_FAMILY_NAME, sizeof(DRM_TELEMETRY_FAMILY_NAME)) ?:
		  receive_one(ctx, DT_FAMILY);

	if (!err)
		*family = ctx->requests.msg.family;
	return err;
}

/* The same from a dump of all families, which loads no module. */
int dt_request_loaded_family(struct drmtelem *ctx, struct dt_family *family)
{
	int err = send_request(ctx, GENL_ID_CTRL, CTRL_CMD_GETFAMILY, 0, NULL, 0);
	bool found = false;

	while (!err) {
		err = receive(ctx, DT_FAMILY);
		if (err || ctx->requests.msg.kind == DT_STATUS)
			break;
		*family = ctx->requests.msg.family;
		found = true;
	}
	return err || found ? err : fail_no_family(ctx);
}

int dt_request_one(struct drmtelem *ctx, uint8_t cmd, uint32_t id)
{
	bool sample = cmd == DRM_TELEMETRY_CMD_SAMPLE_GET;
	int attr = sample ? DRM_TELEMETRY_A_SAMPLE_ID : DRM_TELEMETRY_A_DEV_ID;
	int err = -EPROTONOSUPPORT;

	if (ctx->family.id)
		err = send_request(ctx, ctx->family.id, cmd, attr, &id, sizeof(id)) ?:
		      receive_one(ctx, sample ? DT_SAMPLE : DT_DEVICE);
	if (err == -EPROTONOSUPPORT)
		return dt_fail(ctx, -ENODEV, "the device is gone, and so is the netlink family");
	return err;
}

/* Returns 1 if devices came or went meanwhile. */
static int dump_devices(struct drmtelem *ctx, struct dt_devices *found)
{
	const struct dt_message *msg = &ctx->requests.msg;
	struct drmtelem_device *dev;
	bool interrupted = false;
	int err;

	err = send_request(ctx, ctx->family.id, DRM_TELEMETRY_CMD_DEV_GET, 0, NULL, 0);
	while (!err) {
		err = receive(ctx, DT_DEVICE);
		if (err)
			break;
		interrupted |= msg->interrupted;
		if (msg->kind == DT_STATUS)
			return interrupted;

		dev = dt_device_new(ctx, &msg->device);
		if (!dev || dt_devices_insert(found, dev)) {
			dt_device_free(dev);
			dt_channel_close(&ctx->requests);
			return dt_fail_errno(ctx, -ENOMEM, "list the devices");
		}
	}
	return err;
}

int dt_request_devices(struct drmtelem *ctx, struct dt_devices *found)
{
	for (int i = 0; i < DUMP_TRIES; i++) {
		int ret = dump_devices(ctx, found);

		if (ret)
			dt_devices_clear(found);
		if (ret <= 0)
			return ret;
	}
	return dt_fail(ctx, -EBUSY, "devices came or went during each of %d tries to list them",
		       DUMP_TRIES);
}

int drmtelem_query(struct drmtelem_device *dev, const struct drmtelem_sample **sample)
{
	uint32_t id = dev->value[DRMTELEM_DEVICE_ID];
	struct drmtelem *ctx = dev->ctx;

	*sample = &ctx->requests.msg.sample;
	/* After a reload of the family, the id of a removed device may be another's. */
	if (dt_devices_find(&ctx->devices, id) != dev)
		return dt_fail(ctx, -ENODEV, "the device is gone");
	return dt_request_one(ctx, DRM_TELEMETRY_CMD_SAMPLE_GET, id);
}
