// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The generic netlink family of Documentation/netlink/specs/drm_telemetry.yaml. */

#include <linux/cleanup.h>
#include <linux/device.h>
#include <net/genetlink.h>
#include <net/net_namespace.h>

#include <drm/drm_device.h>
#include <drm/drm_drv.h>
#include <drm/drm_file.h>

#include "drm_telemetry_internal.h"
#include "drm_telemetry_nl.h"

typedef int (*fill_fn)(struct sk_buff *skb, struct drm_telemetry *tel);

/* Under drm_telemetry_devices_lock. The access setting outlives the family. */
static bool family_registered;

static int put_time(struct sk_buff *skb, int attr, u64 value)
{
	return value == DRM_TELEMETRY_UNKNOWN ? 0 : nla_put_uint(skb, attr, value);
}

static int put_nonzero(struct sk_buff *skb, int attr, u64 value)
{
	return value ? nla_put_uint(skb, attr, value) : 0;
}

static int put_minor(struct sk_buff *skb, int attr, const struct drm_minor *minor)
{
	return minor ? nla_put_u32(skb, attr, minor->index) : 0;
}

static int dev_fill(struct sk_buff *skb, struct drm_telemetry *tel)
{
	struct drm_device *dev = tel->dev;
	struct drm_telemetry_info info;

	drm_telemetry_get_info(tel, &info);

	if (nla_put_u32(skb, DRM_TELEMETRY_A_DEV_ID, tel->id) ||
	    nla_put_string(skb, DRM_TELEMETRY_A_DEV_DRIVER, dev->driver->name) ||
	    nla_put_string(skb, DRM_TELEMETRY_A_DEV_BUS_ID, dev_name(dev->dev)) ||
	    put_minor(skb, DRM_TELEMETRY_A_DEV_PRIMARY_MINOR, dev->primary) ||
	    put_minor(skb, DRM_TELEMETRY_A_DEV_RENDER_MINOR, dev->render) ||
	    put_minor(skb, DRM_TELEMETRY_A_DEV_ACCEL_MINOR, dev->accel) ||
	    nla_put_uint(skb, DRM_TELEMETRY_A_DEV_PERIOD_NS, info.period_ns) ||
	    put_nonzero(skb, DRM_TELEMETRY_A_DEV_FREQ_MIN_HZ, info.freq_min_hz) ||
	    put_nonzero(skb, DRM_TELEMETRY_A_DEV_FREQ_MAX_HZ, info.freq_max_hz))
		return -EMSGSIZE;

	return 0;
}

static int engine_put(struct sk_buff *skb, const struct drm_telemetry_busy_time *engine)
{
	struct nlattr *nest = nla_nest_start(skb, DRM_TELEMETRY_A_SAMPLE_ENGINE);

	if (!nest ||
	    nla_put_string(skb, DRM_TELEMETRY_A_ENGINE_NAME, engine->name) ||
	    (engine->capacity != 1 &&
	     nla_put_u32(skb, DRM_TELEMETRY_A_ENGINE_CAPACITY, engine->capacity)) ||
	    put_time(skb, DRM_TELEMETRY_A_ENGINE_WINDOW_BUSY_NS, engine->window_ns) ||
	    put_time(skb, DRM_TELEMETRY_A_ENGINE_BUSY_NS, engine->total_ns))
		return -EMSGSIZE;

	nla_nest_end(skb, nest);

	return 0;
}

static int region_put(struct sk_buff *skb, const struct drm_telemetry_regions *regions,
		      unsigned int i)
{
	struct nlattr *nest = nla_nest_start(skb, DRM_TELEMETRY_A_SAMPLE_REGION);

	if (!nest ||
	    nla_put_string(skb, DRM_TELEMETRY_A_REGION_NAME, regions->names[i]) ||
	    nla_put_uint(skb, DRM_TELEMETRY_A_REGION_USED_BYTES, regions->used_bytes[i]) ||
	    put_nonzero(skb, DRM_TELEMETRY_A_REGION_TOTAL_BYTES, regions->total_bytes[i]))
		return -EMSGSIZE;

	nla_nest_end(skb, nest);

	return 0;
}

static int window_put(struct sk_buff *skb, struct drm_telemetry *tel,
		      const struct drm_telemetry_sample *s)
{
	unsigned int i;

	if (nla_put_u32(skb, DRM_TELEMETRY_A_SAMPLE_ID, tel->id) ||
	    nla_put_uint(skb, DRM_TELEMETRY_A_SAMPLE_SEQ, s->seq) ||
	    nla_put_uint(skb, DRM_TELEMETRY_A_SAMPLE_TIMESTAMP_NS, s->timestamp_ns) ||
	    (s->suspended && nla_put_flag(skb, DRM_TELEMETRY_A_SAMPLE_SUSPENDED)) ||
	    nla_put_uint(skb, DRM_TELEMETRY_A_SAMPLE_WINDOW_NS, s->window_ns) ||
	    put_time(skb, DRM_TELEMETRY_A_SAMPLE_WINDOW_BUSY_NS, s->device.window_ns) ||
	    put_time(skb, DRM_TELEMETRY_A_SAMPLE_BUSY_NS, s->device.total_ns) ||
	    put_time(skb, DRM_TELEMETRY_A_SAMPLE_BUSY_CYCLES, s->busy_cycles) ||
	    put_nonzero(skb, DRM_TELEMETRY_A_SAMPLE_FREQ_HZ, s->freq_hz) ||
	    put_nonzero(skb, DRM_TELEMETRY_A_SAMPLE_FREQ_LIMIT_HZ, READ_ONCE(tel->freq_limit_hz)))
		return -EMSGSIZE;

	for (i = 0; i < s->num_engines; i++)
		if (engine_put(skb, &s->engines[i]))
			return -EMSGSIZE;

	return 0;
}

static noinline_for_stack int regions_put(struct sk_buff *skb, struct drm_telemetry *tel)
{
	struct drm_telemetry_regions regions;
	unsigned int i;

	drm_telemetry_get_regions(tel, &regions);
	for (i = 0; i < regions.count; i++)
		if (region_put(skb, &regions, i))
			return -EMSGSIZE;

	return 0;
}

static int sample_fill(struct sk_buff *skb, struct drm_telemetry *tel)
{
	struct drm_telemetry_sample sample;

	drm_telemetry_get_sample(tel, &sample);

	return window_put(skb, tel, &sample) ?: regions_put(skb, tel);
}

/* genlmsg_iput() sets no NLM_F_MULTI, without which libnl stops a dump short. */
static int message_put(struct sk_buff *skb, const struct genl_info *info, int flags,
		       struct drm_telemetry *tel, fill_fn fill)
{
	void *hdr = genlmsg_put(skb, info->snd_portid, info->snd_seq, info->family, flags,
				info->genlhdr->cmd);

	if (!hdr || fill(skb, tel)) {
		genlmsg_cancel(skb, hdr);
		return -EMSGSIZE;
	}

	genlmsg_end(skb, hdr);

	return 0;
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

static int get_doit(struct sk_buff *request, struct genl_info *info, int id_attr, fill_fn fill)
{
	struct drm_telemetry *tel;
	struct sk_buff *skb;
	int err;

	guard(rwsem_read)(&drm_telemetry_devices_lock);

	err = check_access(request, info->extack);
	if (err)
		return err;

	if (GENL_REQ_ATTR_CHECK(info, id_attr)) {
		GENL_SET_ERR_MSG(info, "the request names no device id");
		return -EINVAL;
	}

	tel = xa_load(&drm_telemetry_devices, nla_get_u32(info->attrs[id_attr]));
	if (!tel) {
		NL_SET_ERR_MSG_ATTR(info->extack, info->attrs[id_attr], "no device has this id");
		return -ENODEV;
	}

	skb = genlmsg_new(GENLMSG_DEFAULT_SIZE, GFP_KERNEL);
	if (!skb)
		return -ENOMEM;

	err = message_put(skb, info, 0, tel, fill);
	if (err) {
		nlmsg_free(skb);
		return err;
	}

	return genlmsg_reply(skb, info);
}

/* The cursor is an id, so a device that stays through the dump is never missed. */
static int get_dumpit(struct sk_buff *skb, struct netlink_callback *cb, fill_fn fill)
{
	struct drm_telemetry *tel;
	unsigned long id;
	int err;

	guard(rwsem_read)(&drm_telemetry_devices_lock);

	err = check_access(cb->skb, cb->extack);
	if (err)
		return err;

	/* Netlink would ignore them, which leaves no room to add a filter. */
	if (nlmsg_attrlen(cb->nlh, GENL_HDRLEN) > 0) {
		NL_SET_ERR_MSG(cb->extack, "a dump takes no attributes");
		return -EINVAL;
	}

	xa_for_each_start(&drm_telemetry_devices, id, tel, cb->args[0]) {
		cb->args[0] = id;
		err = message_put(skb, genl_info_dump(cb), NLM_F_MULTI, tel, fill);
		if (err)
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

/* Netlink keeps one set of groups for all namespaces, and refused sockets count. */
bool drm_telemetry_has_listeners(unsigned int group)
{
	return genl_has_listeners(&drm_telemetry_nl_family, &init_net, group);
}

static int multicast_filter(struct sock *sk, struct sk_buff *skb, void *data)
{
	const enum drm_telemetry_access *audience = data;

	return !drm_telemetry_admits_sock(*audience, sk);
}

/* What could not be sent may be the last word for a long time, so say so. */
static void multicast_net(struct net *net, struct sk_buff *skb, unsigned int group,
			  enum drm_telemetry_access audience, gfp_t gfp)
{
	if (skb)
		genlmsg_multicast_netns_filtered(&drm_telemetry_nl_family, net, skb, 0, group,
						 gfp, multicast_filter, &audience);
	else
		genl_set_err(&drm_telemetry_nl_family, net, 0, group, -ENOBUFS);
}

/*
 * Consumes @skb, which is NULL if it could not be allocated. This is not
 * genlmsg_multicast_allns(), as one full socket with NETLINK_BROADCAST_ERROR
 * makes that give up on the remaining namespaces.
 */
static void multicast(struct sk_buff *skb, unsigned int group, enum drm_telemetry_access audience)
{
	struct net *net;

	if (audience != DRM_TELEMETRY_ACCESS_ALL) {
		multicast_net(&init_net, skb, group, audience, GFP_KERNEL);
		return;
	}

	rcu_read_lock();
	for_each_net_rcu(net)
		multicast_net(net, skb ? skb_clone(skb, GFP_ATOMIC) : NULL, group, audience,
			      GFP_ATOMIC);
	rcu_read_unlock();
	consume_skb(skb);
}

/* A sample if @sample is given, else the device if @tel is, else nothing. */
static void notify(u8 cmd, struct drm_telemetry *tel, const struct drm_telemetry_sample *sample,
		   enum drm_telemetry_access audience)
{
	unsigned int group = sample ? DRM_TELEMETRY_NLGRP_SAMPLE : DRM_TELEMETRY_NLGRP_MGMT;
	struct genl_info info;
	struct sk_buff *skb;
	void *hdr;
	int err = 0;

	lockdep_assert(!tel || lockdep_is_held(&tel->send_lock));

	if (!drm_telemetry_has_listeners(group))
		return;

	skb = genlmsg_new(GENLMSG_DEFAULT_SIZE, GFP_KERNEL);
	if (!skb) {
		multicast(NULL, group, audience);
		return;
	}

	genl_info_init_ntf(&info, &drm_telemetry_nl_family, cmd);
	hdr = genlmsg_iput(skb, &info);
	if (sample)
		err = window_put(skb, tel, sample) ?: regions_put(skb, tel);
	else if (tel)
		err = dev_fill(skb, tel);

	if (WARN_ON_ONCE(err)) {
		nlmsg_free(skb);
		return;
	}

	genlmsg_end(skb, hdr);
	multicast(skb, group, audience);
}

void drm_telemetry_notify_dev(struct drm_telemetry *tel, u8 cmd)
{
	notify(cmd, tel, NULL, drm_telemetry_access());
}

void drm_telemetry_notify_sample(struct drm_telemetry *tel,
				 const struct drm_telemetry_sample *sample)
{
	notify(DRM_TELEMETRY_CMD_SAMPLE_NTF, tel, sample, drm_telemetry_access());
}

/*
 * Tell @audience to ask again, so that silence never stands for a refusal.
 * The locks also wait out what is being read or sent under the old setting.
 */
void drm_telemetry_notify_access(enum drm_telemetry_access audience)
{
	struct drm_telemetry *tel;
	bool told = false;
	unsigned long id;

	/* On the kernel's command line, the setting comes before the scheduler. */
	if (!READ_ONCE(family_registered))
		return;

	guard(rwsem_write)(&drm_telemetry_devices_lock);
	if (!family_registered)
		return;

	xa_for_each(&drm_telemetry_devices, id, tel) {
		guard(mutex)(&tel->send_lock);
		notify(DRM_TELEMETRY_CMD_DEV_CHANGE_NTF, tel, NULL, audience);
		told = true;
	}

	if (!told)
		notify(DRM_TELEMETRY_CMD_DEV_CHANGE_NTF, NULL, NULL, audience);
}

static int group_bind(int group)
{
	if (group == DRM_TELEMETRY_NLGRP_SAMPLE)
		drm_telemetry_listeners_changed(true);

	return 0;
}

static void group_unbind(int group)
{
	if (group == DRM_TELEMETRY_NLGRP_SAMPLE)
		drm_telemetry_listeners_changed(false);
}

int __init drm_telemetry_netlink_init(void)
{
	int err;

	/* The spec has no way to ask the generator for these. */
	drm_telemetry_nl_family.bind = group_bind;
	drm_telemetry_nl_family.unbind = group_unbind;

	err = genl_register_family(&drm_telemetry_nl_family);
	WRITE_ONCE(family_registered, !err);

	return err;
}

void drm_telemetry_netlink_exit(void)
{
	scoped_guard(rwsem_write, &drm_telemetry_devices_lock)
		WRITE_ONCE(family_registered, false);

	genl_unregister_family(&drm_telemetry_nl_family);
}
