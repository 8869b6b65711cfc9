// SPDX-License-Identifier: MIT
/*
 * All devices share one multicast group. A socket filter drops the samples of
 * those that are muted, so that they neither wake the caller nor fill its socket.
 */
#include <arpa/inet.h>
#include <errno.h>
#include <sys/socket.h>

#include <linux/filter.h>
#include <linux/genetlink.h>
#include <netlink/netlink.h>

#include "drm_telemetry.h"
#include "internal.h"

/* The longest jump in a filter. Samples of further muted devices are read, and then dropped. */
#define FILTERED_MAX	255
#define ACCEPT		BPF_STMT(BPF_RET | BPF_K, UINT32_MAX)

void drmtelem_device_mute(struct drmtelem_device *dev, int muted)
{
	if (dev->muted == !!muted)
		return;
	dev->muted = muted;
	dev->sampled = false;
	dev->needs_query = true;
	dev->ctx->any_needs_query = dev->ctx->wants_samples;
	dev->ctx->refilter = dev->ctx->wants_samples;
}

/* A filter reads numbers as big-endian, so the constants are converted to match. */
int dt_mute_apply(struct drmtelem *ctx)
{
	const struct sock_filter load_id[] = {
		BPF_STMT(BPF_LD | BPF_H | BPF_ABS, offsetof(struct nlmsghdr, nlmsg_type)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, htons(ctx->family.id), 1, 0),
		ACCEPT,
		BPF_STMT(BPF_LD | BPF_B | BPF_ABS, NLMSG_HDRLEN + offsetof(struct genlmsghdr, cmd)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, DRM_TELEMETRY_CMD_SAMPLE_NTF, 1, 0),
		ACCEPT,
		/* A = the offset of the attribute of type X, searching from offset A; or 0. */
		BPF_STMT(BPF_LD | BPF_IMM, NLMSG_HDRLEN + GENL_HDRLEN),
		BPF_STMT(BPF_LDX | BPF_IMM, DRM_TELEMETRY_A_SAMPLE_ID),
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, SKF_AD_OFF + SKF_AD_NLATTR),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, 0, 0, 1),
		ACCEPT,
		BPF_STMT(BPF_MISC | BPF_TAX, 0),
		BPF_STMT(BPF_LD | BPF_W | BPF_IND, NLA_HDRLEN),
	};
	enum { START = sizeof(load_id) / sizeof(*load_id) };
	struct sock_filter code[START + FILTERED_MAX + 2];
	struct sock_fprog program = { .filter = code };
	size_t end;

	for (end = 0; end < START; end++)
		code[end] = load_id[end];
	for (size_t i = 0; i < ctx->devices.count && end < START + FILTERED_MAX; i++) {
		const struct drmtelem_device *dev = ctx->devices.at[i];

		if (dev->muted)
			code[end++] = (struct sock_filter){
				.code = BPF_JMP | BPF_JEQ | BPF_K,
				.k = htonl(dev->value[DRMTELEM_DEVICE_ID]),
			};
	}
	/* A match jumps over the other ids and the first return. */
	for (size_t i = START; i < end; i++)
		code[i].jt = end - i;
	code[end++] = (struct sock_filter)ACCEPT;
	code[end++] = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, 0);
	program.len = end;

	ctx->refilter = false;
	if (setsockopt(nl_socket_get_fd(ctx->events.sock), SOL_SOCKET, SO_ATTACH_FILTER, &program,
		       sizeof(program)))
		return dt_fail_errno(ctx, -errno, "filter the socket");
	return 0;
}
