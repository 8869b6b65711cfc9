/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Helpers to use the family over raw netlink sockets, for tests of the kernel that must
 * not depend on libdrmtelem. Any unexpected error ends the program.
 */
#ifndef WIRE_H
#define WIRE_H

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include <netlink/genl/ctrl.h>
#include <netlink/genl/genl.h>

#include "drm_telemetry.h"

#define WIRE_ABSENT UINT64_MAX

struct wire_ids {
	int family, mgmt, sample;
};

struct wire_buffer {
	union {
		struct nlmsghdr first;
		char bytes[32768];
	};
	char extack[128];
};

static inline struct wire_ids wire_resolve(void)
{
	struct nl_sock *sock = nl_socket_alloc();
	struct wire_ids ids;

	if (!sock || genl_connect(sock))
		errx(1, "cannot open a netlink socket");

	ids.family = genl_ctrl_resolve(sock, DRM_TELEMETRY_FAMILY_NAME);
	ids.mgmt = genl_ctrl_resolve_grp(sock, DRM_TELEMETRY_FAMILY_NAME, DRM_TELEMETRY_MCGRP_MGMT);
	ids.sample = genl_ctrl_resolve_grp(sock, DRM_TELEMETRY_FAMILY_NAME,
					   DRM_TELEMETRY_MCGRP_SAMPLE);
	if (ids.family < 0 || ids.mgmt < 0 || ids.sample < 0)
		errx(1, "no family " DRM_TELEMETRY_FAMILY_NAME);
	nl_socket_free(sock);

	return ids;
}

static inline void wire_option(int fd, int level, int option, int value)
{
	if (setsockopt(fd, level, option, &value, sizeof(value)))
		err(1, "socket option %d", option);
}

/* Open a socket, and join the multicast group @group unless that is 0. */
static inline int wire_open(int group)
{
	struct sockaddr_nl addr = { .nl_family = AF_NETLINK };
	int fd = socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_GENERIC);

	if (fd < 0 || bind(fd, (struct sockaddr *)&addr, sizeof(addr)))
		err(1, "netlink socket");

	wire_option(fd, SOL_NETLINK, NETLINK_EXT_ACK, 1);
	wire_option(fd, SOL_NETLINK, NETLINK_CAP_ACK, 1);
	if (group)
		wire_option(fd, SOL_NETLINK, NETLINK_ADD_MEMBERSHIP, group);

	return fd;
}

static inline void wire_send(int fd, int family, int cmd, int flags, const void *attrs, size_t len)
{
	struct nlmsghdr nlh = {
		.nlmsg_len = NLMSG_LENGTH(GENL_HDRLEN + len),
		.nlmsg_type = family,
		.nlmsg_flags = NLM_F_REQUEST | flags,
	};
	struct genlmsghdr genl = { .cmd = cmd, .version = DRM_TELEMETRY_FAMILY_VERSION };
	struct iovec iov[] = {
		{ &nlh, NLMSG_HDRLEN }, { &genl, GENL_HDRLEN }, { (void *)attrs, len },
	};
	struct msghdr msg = { .msg_iov = iov, .msg_iovlen = 3 };

	if (sendmsg(fd, &msg, 0) < 0)
		err(1, "send");
}

static inline void wire_send_id(int fd, int family, int cmd, uint32_t id)
{
	struct {
		struct nlattr nla;
		uint32_t id;
	} attr = { { sizeof(attr), DRM_TELEMETRY_A_DEV_ID }, id };

	wire_send(fd, family, cmd, 0, &attr, sizeof(attr));
}

static inline int wire_cmd(struct nlmsghdr *nlh)
{
	return genlmsg_hdr(nlh)->cmd;
}

/* Returns the attribute's value, 1 for a flag, or WIRE_ABSENT if it is missing. */
static inline uint64_t wire_get(struct nlmsghdr *nlh, int type)
{
	struct nlattr *nla = nlmsg_find_attr(nlh, GENL_HDRLEN, type);

	if (!nla)
		return WIRE_ABSENT;
	if (!nla_len(nla))
		return 1;

	return nla_len(nla) == sizeof(uint32_t) ? nla_get_u32(nla) : nla_get_u64(nla);
}

/* Returns the error in an NLMSG_ERROR or NLMSG_DONE, and copies its text to buf->extack. */
static inline int wire_error(struct nlmsghdr *nlh, struct wire_buffer *buf)
{
	int skip = nlh->nlmsg_type == NLMSG_ERROR ? sizeof(struct nlmsgerr) : sizeof(int);
	struct nlattr *text = nlmsg_find_attr(nlh, skip, NLMSGERR_ATTR_MSG);

	snprintf(buf->extack, sizeof(buf->extack), "%s", text ? nla_get_string(text) : "");

	return *(int *)nlmsg_data(nlh);
}

/*
 * Read one datagram of a reply, and pass each message to @each if that is given.
 * Returns 1 if more is to come, else 0 or the kernel's negative errno.
 */
static inline int wire_reply_part(int fd, struct wire_buffer *buf,
				  void (*each)(struct nlmsghdr *nlh, void *data), void *data)
{
	int len = recv(fd, buf->bytes, sizeof(buf->bytes), 0);
	struct nlmsghdr *nlh;

	if (len < 0)
		err(1, "recv");

	for (nlh = &buf->first; nlmsg_ok(nlh, len); nlh = nlmsg_next(nlh, &len)) {
		if (nlh->nlmsg_type == NLMSG_ERROR || nlh->nlmsg_type == NLMSG_DONE)
			return wire_error(nlh, buf);
		if (each)
			each(nlh, data);
	}

	return !!(buf->first.nlmsg_flags & NLM_F_MULTI);
}

static inline int wire_reply(int fd, struct wire_buffer *buf,
			     void (*each)(struct nlmsghdr *nlh, void *data), void *data)
{
	int ret;

	do {
		ret = wire_reply_part(fd, buf, each, data);
	} while (ret > 0);

	return ret;
}

/* Read one notification. Returns 0, or -EAGAIN or -ENOBUFS. */
static inline int wire_notification(int fd, struct wire_buffer *buf, int flags)
{
	if (recv(fd, buf->bytes, sizeof(buf->bytes), flags) > 0)
		return 0;
	if (errno != EAGAIN && errno != ENOBUFS)
		err(1, "recv");

	return -errno;
}

/* Write to a file in sysfs or configfs. Returns 0 or a negative errno. */
static inline int write_setting(const char *path, const char *value)
{
	int fd = open(path, O_WRONLY | O_CLOEXEC);
	int ret = fd < 0 || write(fd, value, strlen(value)) < 0 ? -errno : 0;

	if (fd >= 0)
		close(fd);

	return ret;
}

#endif /* WIRE_H */
