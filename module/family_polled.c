// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * A replacement for the generated netlink family, for kernels that do not tell
 * a family when a socket joins a multicast group. On those we poll for
 * listeners.
 *
 * Such kernels may also lack struct genl_split_ops, which the generated code
 * uses, and may continue a dump only if the dump callback returns a positive
 * length.
 */

#include <linux/module.h>

#include "drm_telemetry_nl.h"
#include "gpu.h"

#define POLL_JIFFIES	(HZ / 2)

/* Only new listeners matter here: the devices' timers stop by themselves without one. */
static void look_for_listeners(void)
{
	if (drm_telemetry_has_listeners(DRM_TELEMETRY_NLGRP_SAMPLE))
		drm_telemetry_group_bind(DRM_TELEMETRY_NLGRP_SAMPLE);
}

static void poll_listeners(struct work_struct *work)
{
	look_for_listeners();
	queue_delayed_work(drm_telemetry_wq, to_delayed_work(work), POLL_JIFFIES);
}

static DECLARE_DELAYED_WORK(poll_work, poll_listeners);

static int dump_result(const struct sk_buff *skb, int err)
{
	return err == -EMSGSIZE && skb->len ? skb->len : err;
}

static int dev_dump(struct sk_buff *skb, struct netlink_callback *cb)
{
	/*
	 * Subscribers join the group and then dump the devices. Checking here
	 * starts their samples at once, instead of at the next poll.
	 */
	look_for_listeners();

	return dump_result(skb, drm_telemetry_nl_dev_get_dumpit(skb, cb));
}

static int sample_dump(struct sk_buff *skb, struct netlink_callback *cb)
{
	return dump_result(skb, drm_telemetry_nl_sample_get_dumpit(skb, cb));
}

static const struct nla_policy dev_policy[] = {
	[DRM_TELEMETRY_A_DEV_ID] = { .type = NLA_U32 },
};

static const struct nla_policy sample_policy[] = {
	[DRM_TELEMETRY_A_SAMPLE_ID] = { .type = NLA_U32 },
};

static const struct genl_ops ops[] = {
	{
		.cmd = DRM_TELEMETRY_CMD_DEV_GET,
		.doit = drm_telemetry_nl_dev_get_doit,
		.dumpit = dev_dump,
		.policy = dev_policy,
		.maxattr = ARRAY_SIZE(dev_policy) - 1,
	}, {
		.cmd = DRM_TELEMETRY_CMD_SAMPLE_GET,
		.doit = drm_telemetry_nl_sample_get_doit,
		.dumpit = sample_dump,
		.policy = sample_policy,
		.maxattr = ARRAY_SIZE(sample_policy) - 1,
	},
};

static const struct genl_multicast_group groups[] = {
	[DRM_TELEMETRY_NLGRP_MGMT] = { DRM_TELEMETRY_MCGRP_MGMT },
	[DRM_TELEMETRY_NLGRP_SAMPLE] = { DRM_TELEMETRY_MCGRP_SAMPLE },
};

struct genl_family drm_telemetry_nl_family __ro_after_init = {
	.name = DRM_TELEMETRY_FAMILY_NAME,
	.version = DRM_TELEMETRY_FAMILY_VERSION,
	.module = THIS_MODULE,
	.netnsok = true,
	.parallel_ops = true,
	.ops = ops,
	.n_ops = ARRAY_SIZE(ops),
	.mcgrps = groups,
	.n_mcgrps = ARRAY_SIZE(groups),
};

int __init family_register(void)
{
	int ret = drm_telemetry_family_register();

	if (!ret)
		queue_delayed_work(drm_telemetry_wq, &poll_work, POLL_JIFFIES);

	return ret;
}

void family_unregister(void)
{
	cancel_delayed_work_sync(&poll_work);
	drm_telemetry_family_unregister();
}
