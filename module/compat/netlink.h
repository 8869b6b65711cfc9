/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Fallbacks for netlink helpers that drm_telemetry_message.c uses and older kernels lack. */

#ifndef COMPAT_NETLINK_H
#define COMPAT_NETLINK_H

#include <net/genetlink.h>

#ifndef HAVE_NLA_PUT_UINT
/* A netlink "uint" is 4 bytes if the value fits in 32 bits, and otherwise 8, unpadded. */
static inline int nla_put_uint(struct sk_buff *skb, int type, u64 value)
{
	if (value > U32_MAX)
		return nla_put(skb, type, sizeof(value), &value);

	return nla_put_u32(skb, type, value);
}
#endif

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
