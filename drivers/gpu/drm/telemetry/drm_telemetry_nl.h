/* SPDX-License-Identifier: ((GPL-2.0 WITH Linux-syscall-note) OR BSD-3-Clause) */
/* Do not edit directly, auto-generated from: */
/*	Documentation/netlink/specs/drm_telemetry.yaml */
/* YNL-GEN kernel header */
/* To regenerate run: tools/net/ynl/ynl-regen.sh */

#ifndef _LINUX_DRM_TELEMETRY_GEN_H
#define _LINUX_DRM_TELEMETRY_GEN_H

#include <net/netlink.h>
#include <net/genetlink.h>

#include <uapi/drm/drm_telemetry.h>

int drm_telemetry_nl_dev_get_doit(struct sk_buff *skb, struct genl_info *info);
int drm_telemetry_nl_dev_get_dumpit(struct sk_buff *skb,
				    struct netlink_callback *cb);
int drm_telemetry_nl_sample_get_doit(struct sk_buff *skb,
				     struct genl_info *info);
int drm_telemetry_nl_sample_get_dumpit(struct sk_buff *skb,
				       struct netlink_callback *cb);

enum {
	DRM_TELEMETRY_NLGRP_MGMT,
	DRM_TELEMETRY_NLGRP_SAMPLE,
};

extern struct genl_family drm_telemetry_nl_family;

#endif /* _LINUX_DRM_TELEMETRY_GEN_H */
