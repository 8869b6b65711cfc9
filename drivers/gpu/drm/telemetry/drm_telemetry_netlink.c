// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Handlers for the requests in Documentation/netlink/specs/drm_telemetry.yaml. */

#include <net/genetlink.h>

#include "drm_telemetry_message.h"
#include "drm_telemetry_nl.h"

typedef int (*fill_fn)(struct sk_buff *skb, struct drm_telemetry *tel, const struct sock *reader);

static int dev_fill(struct sk_buff *skb, struct drm_telemetry *tel, const struct sock *reader)
{
	return drm_telemetry_dev_fill(skb, tel);
}

static int sample_fill(struct sk_buff *skb, struct drm_telemetry *tel, const struct sock *reader)
{
	struct drm_telemetry_sample sample;

	if (!drm_telemetry_get_sample(tel, &sample))
		return -ENODEV;

	return drm_telemetry_sample_fill(skb, tel, &sample, reader);
}

static int check_access(const struct sk_buff *request, struct netlink_ext_ack *extack)
{
	enum drm_telemetry_access access = drm_telemetry_access();

	if (drm_telemetry_admits_sock(access, NETLINK_CB(request).sk))
		return 0;

	if (access == DRM_TELEMETRY_ACCESS_HOST)
		NL_SET_ERR_MSG(extack,
			       "drm.telemetry_access=host admits only the initial network namespace");
	else
		NL_SET_ERR_MSG(extack,
			       "drm.telemetry_access=perfmon needs CAP_PERFMON in the initial namespaces");

	return -EPERM;
}

static int reply_put(struct sk_buff *skb, const struct sk_buff *request,
		     const struct nlmsghdr *nlh, struct netlink_ext_ack *extack, int flags,
		     struct drm_telemetry *tel, fill_fn fill)
{
	const struct genlmsghdr *genl = nlmsg_data(nlh);
	void *hdr;
	int err;

	hdr = genlmsg_put(skb, NETLINK_CB(request).portid, nlh->nlmsg_seq,
			  &drm_telemetry_nl_family, flags, genl->cmd);
	if (!hdr)
		return -EMSGSIZE;

	/* The access setting can change while fill() reads the values, so check it again. */
	err = fill(skb, tel, NETLINK_CB(request).sk) ?: check_access(request, extack);
	if (err)
		genlmsg_cancel(skb, hdr);
	else
		genlmsg_end(skb, hdr);

	return err;
}

static int get_doit(struct sk_buff *request, struct genl_info *info, int id_attr, fill_fn fill)
{
	struct drm_telemetry *tel;
	struct sk_buff *skb;
	unsigned long id;
	int err;

	err = check_access(request, info->extack);
	if (err)
		return err;

	if (GENL_REQ_ATTR_CHECK(info, id_attr)) {
		GENL_SET_ERR_MSG(info, "the request names no device id");
		return -EINVAL;
	}

	skb = genlmsg_new(GENLMSG_DEFAULT_SIZE, GFP_KERNEL);
	if (!skb)
		return -ENOMEM;

	err = -ENODEV;
	id = nla_get_u32(info->attrs[id_attr]);
	tel = drm_telemetry_find(&id, id);
	if (tel) {
		err = reply_put(skb, request, info->nlhdr, info->extack, 0, tel, fill);
		drm_telemetry_put(tel);
	}
	if (!err)
		return genlmsg_reply(skb, info);

	if (err == -ENODEV)
		NL_SET_ERR_MSG_ATTR(info->extack, info->attrs[id_attr], "no device has this id");
	nlmsg_free(skb);

	return err;
}

/* The dump resumes from a device id, so it never misses a device that stays registered. */
static int get_dumpit(struct sk_buff *skb, struct netlink_callback *cb, fill_fn fill)
{
	unsigned long id = cb->args[0];
	struct drm_telemetry *tel;
	int err;

	err = check_access(cb->skb, cb->extack);
	if (err)
		return err;

	/* Reject attributes. If they were ignored now, they could not become filters later. */
	if (nlmsg_attrlen(cb->nlh, GENL_HDRLEN) > 0) {
		NL_SET_ERR_MSG(cb->extack, "a dump takes no attributes");
		return -EINVAL;
	}

	for (; (tel = drm_telemetry_find(&id, ULONG_MAX)); id++) {
		cb->args[0] = id;
		err = reply_put(skb, cb->skb, cb->nlh, cb->extack, NLM_F_MULTI, tel, fill);
		drm_telemetry_put(tel);
		if (err && err != -ENODEV)
			return err;
	}

	return 0;
}

int drm_telemetry_nl_dev_get_doit(struct sk_buff *skb, struct genl_info *info)
{
	return get_doit(skb, info, DRM_TELEMETRY_A_DEV_ID, dev_fill);
}

int drm_telemetry_nl_dev_get_dumpit(struct sk_buff *skb, struct netlink_callback *cb)
{
	return get_dumpit(skb, cb, dev_fill);
}

int drm_telemetry_nl_sample_get_doit(struct sk_buff *skb, struct genl_info *info)
{
	return get_doit(skb, info, DRM_TELEMETRY_A_SAMPLE_ID, sample_fill);
}

int drm_telemetry_nl_sample_get_dumpit(struct sk_buff *skb, struct netlink_callback *cb)
{
	return get_dumpit(skb, cb, sample_fill);
}
