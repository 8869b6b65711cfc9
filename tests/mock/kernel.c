// SPDX-License-Identifier: MIT
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#include <netlink/genl/genl.h>

#include "drm_telemetry.h"
#include "kernel.h"
#include "transcript.h"

#define FAMILY_ID	42
#define FUTURE		200	/* a command or attribute number that the library does not know */
#define QUEUE_SIZE	64

struct datagram {
	struct nl_msg *msg;
	uint32_t port;
	int error;
};

struct queue {
	struct datagram at[QUEUE_SIZE];
	unsigned int head, tail;
};

const char *mock_scenario;
void (*mock_on_block)(void) = abort;

static struct queue replies, events;
static int requests_fd = -1, dumps;

/* The devices have the ids first_id to last_id. A query of any of them returns window seq. */
static uint32_t first_id = 1, last_id = 2, seq = 1, slept_ns;
static bool asleep, unloaded;

static bool is(const char *name)
{
	return !strcmp(mock_scenario, name);
}

static struct datagram *push(struct queue *queue, struct nl_msg *msg)
{
	struct datagram *datagram = &queue->at[queue->tail++ % QUEUE_SIZE];

	*datagram = (struct datagram){ .msg = msg };
	return datagram;
}

static struct nl_msg *message(uint16_t type, uint8_t cmd, uint32_t request)
{
	struct nl_msg *msg = nlmsg_alloc_size(16384);

	genlmsg_put(msg, 0, request, type, 0, 0, cmd, 1);
	if (is("future"))
		nla_put_string(msg, FUTURE, "to be skipped");
	return msg;
}

static struct nl_msg *family(uint32_t request)
{
	static const char *const names[] = { "newer", "sample", "mgmt" };
	struct nl_msg *msg = message(GENL_ID_CTRL, CTRL_CMD_NEWFAMILY, request);
	struct nlattr *groups, *group;

	nla_put_string(msg, CTRL_ATTR_FAMILY_NAME, DRM_TELEMETRY_FAMILY_NAME);
	nla_put_u16(msg, CTRL_ATTR_FAMILY_ID, FAMILY_ID);
	groups = nla_nest_start(msg, CTRL_ATTR_MCAST_GROUPS);
	for (int i = 0; i < 3; i++) {
		group = nla_nest_start(msg, i + 1);
		nla_put_u32(msg, CTRL_ATTR_MCAST_GRP_ID, 20 + i);
		nla_put_string(msg, CTRL_ATTR_MCAST_GRP_NAME, names[i]);
		nla_nest_end(msg, group);
	}
	nla_nest_end(msg, groups);
	return msg;
}

static struct nl_msg *device(uint8_t cmd, uint32_t request, uint32_t id)
{
	struct nl_msg *msg = message(FAMILY_ID, cmd, request);

	nla_put_u32(msg, DRM_TELEMETRY_A_DEV_ID, id);
	nla_put_u32(msg, DRM_TELEMETRY_A_DEV_PRIMARY_MINOR, id);
	nla_put_u32(msg, DRM_TELEMETRY_A_DEV_PERIOD_NS, 1000);
	if (is("xe"))
		nla_put_string(msg, DRM_TELEMETRY_A_DEV_DRIVER, "xe");
	if (is("full")) {
		nla_put_string(msg, DRM_TELEMETRY_A_DEV_DRIVER, "mock");
		nla_put_string(msg, DRM_TELEMETRY_A_DEV_BUS_ID, id % 2 ? "gpu.odd" : "gpu.even");
		nla_put_u32(msg, DRM_TELEMETRY_A_DEV_RENDER_MINOR, 128 + id);
		nla_put_u32(msg, DRM_TELEMETRY_A_DEV_ACCEL_MINOR, id);
		nla_put_u32(msg, DRM_TELEMETRY_A_DEV_FREQ_MIN_HZ, 100);
		nla_put_u32(msg, DRM_TELEMETRY_A_DEV_FREQ_MAX_HZ, 900);
	}
	return msg;
}

static void put_the_rest(struct nl_msg *msg, uint32_t number)
{
	struct nlattr *nest = nla_nest_start(msg, DRM_TELEMETRY_A_SAMPLE_REGION);

	nla_put_string(msg, DRM_TELEMETRY_A_REGION_NAME, "vram");
	nla_put_u32(msg, DRM_TELEMETRY_A_REGION_USED_BYTES, 1024);
	nla_put_u32(msg, DRM_TELEMETRY_A_REGION_TOTAL_BYTES, 4096);
	nla_nest_end(msg, nest);
	nla_put_u32(msg, DRM_TELEMETRY_A_SAMPLE_WINDOW_BUSY_NS, 400);
	nla_put_u32(msg, DRM_TELEMETRY_A_SAMPLE_BUSY_NS, 400 * number);
	nla_put_u32(msg, DRM_TELEMETRY_A_SAMPLE_BUSY_CYCLES, 200 * number);
	nla_put_u32(msg, DRM_TELEMETRY_A_SAMPLE_FREQ_HZ, 500);
	nla_put_u32(msg, DRM_TELEMETRY_A_SAMPLE_FREQ_LIMIT_HZ, 900);
	nla_put_u32(msg, DRM_TELEMETRY_A_SAMPLE_SUSPENDED_NS, 100 * number);
	nla_put_u32(msg, DRM_TELEMETRY_A_SAMPLE_UNSEEN_NS, 7);
	nla_put_u32(msg, DRM_TELEMETRY_A_SAMPLE_RESETS, number - 1);
}

/* Each window lasts 1000 ns. Engine N is busy for N of them. */
static struct nl_msg *sample(uint8_t cmd, uint32_t request, uint32_t id, uint32_t number)
{
	struct nl_msg *msg = message(FAMILY_ID, cmd, request);

	nla_put_u32(msg, DRM_TELEMETRY_A_SAMPLE_ID, id);
	nla_put_u32(msg, DRM_TELEMETRY_A_SAMPLE_SEQ, number);
	nla_put_u64(msg, DRM_TELEMETRY_A_SAMPLE_TIMESTAMP_NS,
		    (1ULL << 32) + 1000ULL * number + slept_ns);
	nla_put_u32(msg, DRM_TELEMETRY_A_SAMPLE_WINDOW_NS,
		    is("short-and-reset") ? 100 : 1000 + slept_ns);
	if (is("short-and-reset"))
		nla_put_u32(msg, DRM_TELEMETRY_A_SAMPLE_RESETS, 5);
	if (asleep)
		nla_put_flag(msg, DRM_TELEMETRY_A_SAMPLE_SUSPENDED);
	for (int i = 1; i <= (is("future") ? 100 : 1); i++) {
		struct nlattr *nest = nla_nest_start(msg, DRM_TELEMETRY_A_SAMPLE_ENGINE);
		char name[16];

		snprintf(name, sizeof(name), "e%d", i);
		nla_put_u32(msg, FUTURE, 1);
		nla_put_string(msg, DRM_TELEMETRY_A_ENGINE_NAME, name);
		nla_put_u32(msg, DRM_TELEMETRY_A_ENGINE_WINDOW_BUSY_NS, i);
		nla_put_u32(msg, DRM_TELEMETRY_A_ENGINE_BUSY_NS, i * number);
		nla_nest_end(msg, nest);
	}
	if (is("full"))
		put_the_rest(msg, number);
	if (is("full") || is("sources"))
		nla_put_u32(msg, DRM_TELEMETRY_A_SAMPLE_BUSY_SOURCE, id);
	return msg;
}

static struct nl_msg *status(const struct nlmsghdr *request, int type, int error, const char *why)
{
	struct nl_msg *msg = nlmsg_alloc_simple(type, why ? NLM_F_ACK_TLVS : 0);

	nlmsg_hdr(msg)->nlmsg_seq = request->nlmsg_seq;
	nlmsg_append(msg, &error, sizeof(error), NLMSG_ALIGNTO);
	if (type == NLMSG_ERROR)
		nlmsg_append(msg, (void *)request, request->nlmsg_len, NLMSG_ALIGNTO);
	if (why)
		nla_put_string(msg, NLMSGERR_ATTR_MSG, why);
	return msg;
}

static void answer_dump(const struct nlmsghdr *request)
{
	bool interrupted = (++dumps < 4 && is("interrupted")) || is("always-interrupted");
	bool failed = is("failed-dump");

	/* Report one device for each busy source, and one with a source that is not yet defined. */
	if (is("sources"))
		last_id = DRM_TELEMETRY_BUSY_SOURCE_SAMPLED + 1;
	for (uint32_t id = first_id; id <= (interrupted || failed ? first_id : last_id); id++) {
		struct nl_msg *msg = device(DRM_TELEMETRY_CMD_DEV_GET, request->nlmsg_seq, id);

		nlmsg_hdr(msg)->nlmsg_flags = NLM_F_MULTI | (interrupted ? NLM_F_DUMP_INTR : 0);
		push(&replies, msg);
	}
	push(&replies, status(request, NLMSG_DONE, failed ? -EPERM : 0, failed ? "no more" : NULL));
}

/* As in the kernel, asking for the family by name loads its module, but a dump does not. */
static void answer_family(const struct nlmsghdr *request)
{
	bool dump = request->nlmsg_flags & NLM_F_DUMP;

	unloaded &= dump;
	if (!unloaded)
		push(&replies, family(request->nlmsg_seq));
	if (dump)
		push(&replies, status(request, NLMSG_DONE, 0, NULL));
}

ssize_t sendmsg(int fd, const struct msghdr *message, int flags)
{
	struct nlmsghdr *request = message->msg_iov->iov_base;

	requests_fd = fd;
	/* The device stays asleep, so each request sees a longer sleep. */
	if (is("asleep")) {
		asleep = true;
		slept_ns += 1000;
	}
	/* Each request finds a new window, at whose end the device may have gone to sleep. */
	if (is("advancing") || is("dozing")) {
		asleep = is("dozing");
		seq++;
	}
	/* Another process sends a forged reply before the kernel's. */
	if (is("not-the-kernel"))
		push(&replies, status(request, NLMSG_ERROR, -EPERM, "forged"))->port = 1234;

	if (request->nlmsg_type == GENL_ID_CTRL)
		answer_family(request);
	else if (request->nlmsg_flags & NLM_F_DUMP)
		answer_dump(request);
	else if (is("refused-query"))
		push(&replies, status(request, NLMSG_ERROR, -EPERM, "not for you\nnor this"));
	else
		push(&replies, sample(DRM_TELEMETRY_CMD_SAMPLE_GET, request->nlmsg_seq,
				      nla_get_u32(nlmsg_attrdata(request, GENL_HDRLEN)), seq));
	return request->nlmsg_len;
}

static void transcribe(const struct datagram *datagram)
{
	const struct nlmsghdr *hdr = datagram->msg ? nlmsg_hdr(datagram->msg) : NULL;
	struct transcript_entry entry = {
		hdr ? hdr->nlmsg_len : 0, datagram->error, datagram->port != 0
	};
	const char *path = getenv("MOCK_TRANSCRIPT");
	static FILE *file;

	if (!path)
		return;
	file = file ?: fopen(path, "w");
	if (!file || fwrite(&entry, sizeof(entry), 1, file) != 1 ||
	    (hdr && fwrite(hdr, entry.len, 1, file) != 1))
		abort();
}

/*
 * Define recvfrom() under another C name: with _GNU_SOURCE, libc declares its address
 * argument as a union, and may wrap the function.
 */
ssize_t mock_recvfrom(int fd, void *buf, size_t size, int flags, struct sockaddr_nl *from,
		      socklen_t *from_len) __asm__("recvfrom");

ssize_t mock_recvfrom(int fd, void *buf, size_t size, int flags, struct sockaddr_nl *from,
		      socklen_t *from_len)
{
	struct queue *queue = fd == requests_fd ? &replies : &events;
	const struct datagram *datagram = &queue->at[queue->head % QUEUE_SIZE];
	size_t len;

	if (queue->head == queue->tail) {
		push(queue, NULL)->error = flags & MSG_DONTWAIT ? EAGAIN : EINTR;
		if (!(flags & MSG_DONTWAIT))
			mock_on_block();
	}
	queue->head++;
	transcribe(datagram);
	errno = datagram->error;
	if (!datagram->msg)
		return -1;
	len = nlmsg_hdr(datagram->msg)->nlmsg_len;
	memcpy(buf, nlmsg_hdr(datagram->msg), len);
	nlmsg_free(datagram->msg);
	from->nl_pid = datagram->port;
	return (ssize_t)len;
}

int setsockopt(int fd, int level, int name, const void *value, socklen_t len)
{
	return 0;
}

static struct datagram *notify(uint32_t id, uint32_t number)
{
	return push(&events, sample(DRM_TELEMETRY_CMD_SAMPLE_NTF, 0, id, number));
}

void mock_play(void)
{
	if (is("future")) {
		push(&events, device(FUTURE, 0, 1));
		push(&events, message(FAMILY_ID + 1, DRM_TELEMETRY_CMD_DEV_DEL_NTF, 0));
		notify(1, 2);
	} else if (is("not-the-kernel")) {
		push(&events, device(DRM_TELEMETRY_CMD_DEV_DEL_NTF, 0, 1))->port = 1234;
		notify(1, 99)->port = 1234;
		notify(1, 2);
	} else if (is("repeated")) {
		notify(1, 1);
		notify(1, 2);
		notify(1, 2);
	} else if (is("overrun") || is("overrun-asleep")) {
		/*
		 * ENOBUFS is read before the queued samples. Meanwhile card1 was removed
		 * and card3 added.
		 */
		push(&events, NULL)->error = ENOBUFS;
		notify(2, 2);
		notify(2, 3);
		first_id = 2;
		last_id = 3;
		seq = 10;
		asleep = is("overrun-asleep");
	} else if (is("unloaded")) {
		/* The module was unloaded, and an overrun dropped the notifications of that. */
		push(&events, NULL)->error = ENOBUFS;
		unloaded = true;
	} else if (is("full")) {
		notify(2, 2);
		notify(2, 4);
		push(&events, device(DRM_TELEMETRY_CMD_DEV_DEL_NTF, 0, 1));
		push(&events, device(DRM_TELEMETRY_CMD_DEV_ADD_NTF, 0, 3));
		first_id = 2;
		last_id = 3;
	} else if (is("cut-device")) {
		struct nl_msg *msg = device(DRM_TELEMETRY_CMD_DEV_ADD_NTF, 0, 3);

		nlmsg_hdr(push(&events, msg)->msg)->nlmsg_len -= 2;
	} else if (is("malformed")) {
		nlmsg_hdr(notify(1, 2)->msg)->nlmsg_len -= 4;
		notify(1, 3);
	}
}
