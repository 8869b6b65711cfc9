/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What the core's messages need of netlink, for kernels that lack it. */

#ifndef COMPAT_NETLINK_H
#define COMPAT_NETLINK_H

#include <net/genetlink.h>

#ifndef HAVE_NLA_PUT_UINT
/* A "uint" takes four bytes if it fits in them, else eight, with no padding. */
static inline int nla_put_uint(struct sk_buff *skb, int type, u64 value)
{
	if (value > U32_MAX)
		return nla_put(skb, type, sizeof(value), &value);

	return nla_put_u32(skb, type, value);
}
#endif

#ifndef HAVE_FILTERED_MULTICAST
/*
 * The choice of @net enforces "host", but for a socket with CAP_NET_BROADCAST over
 * the host that listens to all namespaces. param.c refuses "perfmon" on such a kernel.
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
