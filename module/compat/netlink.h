/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A fallback for a netlink helper that drm_telemetry_message.c uses and older kernels lack. */

#ifndef COMPAT_NETLINK_H
#define COMPAT_NETLINK_H

#include <net/genetlink.h>

#ifndef HAVE_FILTERED_MULTICAST
/*
 * This fallback ignores @filter, so access is not checked for each socket.
 *
 * The access setting "host" is still enforced, by the caller's choice of @net.
 * The exception is a socket that listens to all namespaces
 * (NETLINK_LISTEN_ALL_NSID) and has CAP_NET_BROADCAST over the host. "perfmon"
 * cannot be enforced, so param.c rejects it on such a kernel.
 */
static inline int genlmsg_multicast_netns_filtered(const struct genl_family *family,
						   struct net *net, struct sk_buff *skb, u32 portid,
						   unsigned int group, gfp_t gfp,
						   const void *filter, void *data)
{
	return genlmsg_multicast_netns(family, net, skb, portid, group, gfp);
}
#endif

#endif
