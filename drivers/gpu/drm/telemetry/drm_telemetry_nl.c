// SPDX-License-Identifier: ((GPL-2.0 WITH Linux-syscall-note) OR BSD-3-Clause)
/* Do not edit directly, auto-generated from: */
/*	Documentation/netlink/specs/drm_telemetry.yaml */
/* YNL-GEN kernel source */
/* To regenerate run: tools/net/ynl/ynl-regen.sh */

#include <net/netlink.h>
#include <net/genetlink.h>

#include "drm_telemetry_nl.h"

#include <uapi/drm/drm_telemetry.h>

/* DRM_TELEMETRY_CMD_DEV_GET - do */
static const struct nla_policy drm_telemetry_dev_get_nl_policy[DRM_TELEMETRY_A_DEV_ID + 1] = {
	[DRM_TELEMETRY_A_DEV_ID] = { .type = NLA_U32, },
};

/* DRM_TELEMETRY_CMD_SAMPLE_GET - do */
static const struct nla_policy drm_telemetry_sample_get_nl_policy[DRM_TELEMETRY_A_SAMPLE_ID + 1] = {
	[DRM_TELEMETRY_A_SAMPLE_ID] = { .type = NLA_U32, },
};

/* Ops table for drm_telemetry */
static const struct genl_split_ops drm_telemetry_nl_ops[] = {
	{
		.cmd		= DRM_TELEMETRY_CMD_DEV_GET,
		.doit		= drm_telemetry_nl_dev_get_doit,
		.policy		= drm_telemetry_dev_get_nl_policy,
		.maxattr	= DRM_TELEMETRY_A_DEV_ID,
		.flags		= GENL_CMD_CAP_DO,
	},
	{
		.cmd	= DRM_TELEMETRY_CMD_DEV_GET,
		.dumpit	= drm_telemetry_nl_dev_get_dumpit,
		.flags	= GENL_CMD_CAP_DUMP,
	},
	{
		.cmd		= DRM_TELEMETRY_CMD_SAMPLE_GET,
		.doit		= drm_telemetry_nl_sample_get_doit,
		.policy		= drm_telemetry_sample_get_nl_policy,
		.maxattr	= DRM_TELEMETRY_A_SAMPLE_ID,
		.flags		= GENL_CMD_CAP_DO,
	},
	{
		.cmd	= DRM_TELEMETRY_CMD_SAMPLE_GET,
		.dumpit	= drm_telemetry_nl_sample_get_dumpit,
		.flags	= GENL_CMD_CAP_DUMP,
	},
};

static const struct genl_multicast_group drm_telemetry_nl_mcgrps[] = {
	[DRM_TELEMETRY_NLGRP_MGMT] = { "mgmt", },
	[DRM_TELEMETRY_NLGRP_SAMPLE] = { "sample", },
};

struct genl_family drm_telemetry_nl_family __ro_after_init = {
	.name		= DRM_TELEMETRY_FAMILY_NAME,
	.version	= DRM_TELEMETRY_FAMILY_VERSION,
	.netnsok	= true,
	.parallel_ops	= true,
	.module		= THIS_MODULE,
	.split_ops	= drm_telemetry_nl_ops,
	.n_split_ops	= ARRAY_SIZE(drm_telemetry_nl_ops),
	.mcgrps		= drm_telemetry_nl_mcgrps,
	.n_mcgrps	= ARRAY_SIZE(drm_telemetry_nl_mcgrps),
};
