// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Builds and multicasts the messages of Documentation/netlink/specs/drm_telemetry.yaml. */

#include <net/genetlink.h>
#include <net/net_namespace.h>

#include "drm_telemetry_message.h"
#include "drm_telemetry_nl.h"

/* True while the family is registered. Its multicast groups exist only during that time. */
bool drm_telemetry_family_live;

/* The sockets that a notification goes to */
struct audience {
	enum drm_telemetry_access access;
	bool except_privileged;		/* skip privileged sockets, which get their own copy */
};

static bool is_privileged(const struct sock *sk)
{
	return drm_telemetry_admits_sock(DRM_TELEMETRY_ACCESS_PERFMON, sk);
}

static int put_known(struct sk_buff *skb, int attr, u64 value)
{
	return value == DRM_TELEMETRY_UNKNOWN ? 0 : nla_put_uint(skb, attr, value);
}

static int put_nonzero(struct sk_buff *skb, int attr, u64 value)
{
	return value ? nla_put_uint(skb, attr, value) : 0;
}

static int put_minor(struct sk_buff *skb, int attr, int minor)
{
	return minor < 0 ? 0 : nla_put_u32(skb, attr, minor);
}

int drm_telemetry_dev_fill(struct sk_buff *skb, struct drm_telemetry *tel)
{
	struct drm_telemetry_info info;

	drm_telemetry_get_info(tel, &info);

	if (nla_put_u32(skb, DRM_TELEMETRY_A_DEV_ID, tel->id) ||
	    nla_put_string(skb, DRM_TELEMETRY_A_DEV_DRIVER, tel->driver) ||
	    nla_put_string(skb, DRM_TELEMETRY_A_DEV_BUS_ID, tel->bus_id) ||
	    put_minor(skb, DRM_TELEMETRY_A_DEV_PRIMARY_MINOR, tel->primary_minor) ||
	    put_minor(skb, DRM_TELEMETRY_A_DEV_RENDER_MINOR, tel->render_minor) ||
	    put_minor(skb, DRM_TELEMETRY_A_DEV_ACCEL_MINOR, tel->accel_minor) ||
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
	    put_known(skb, DRM_TELEMETRY_A_ENGINE_WINDOW_BUSY_NS, engine->window_ns) ||
	    put_known(skb, DRM_TELEMETRY_A_ENGINE_BUSY_NS, engine->total_ns))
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
	bool has_totals = s->device.total_ns != DRM_TELEMETRY_UNKNOWN || s->num_engines;
	unsigned int i;

	if (nla_put_u32(skb, DRM_TELEMETRY_A_SAMPLE_ID, tel->id) ||
	    nla_put_uint(skb, DRM_TELEMETRY_A_SAMPLE_SEQ, s->seq) ||
	    nla_put_uint(skb, DRM_TELEMETRY_A_SAMPLE_TIMESTAMP_NS, s->timestamp_ns) ||
	    (s->suspended && nla_put_flag(skb, DRM_TELEMETRY_A_SAMPLE_SUSPENDED)) ||
	    nla_put_uint(skb, DRM_TELEMETRY_A_SAMPLE_WINDOW_NS, s->window_ns) ||
	    put_known(skb, DRM_TELEMETRY_A_SAMPLE_WINDOW_BUSY_NS, s->device.window_ns) ||
	    put_known(skb, DRM_TELEMETRY_A_SAMPLE_BUSY_NS, s->device.total_ns) ||
	    (s->busy_source &&
	     nla_put_u32(skb, DRM_TELEMETRY_A_SAMPLE_BUSY_SOURCE, s->busy_source)) ||
	    nla_put_uint(skb, DRM_TELEMETRY_A_SAMPLE_SUSPENDED_NS, s->suspended_ns) ||
	    ((has_totals || s->unseen_ns) &&
	     nla_put_uint(skb, DRM_TELEMETRY_A_SAMPLE_UNSEEN_NS, s->unseen_ns)) ||
	    put_known(skb, DRM_TELEMETRY_A_SAMPLE_BUSY_CYCLES, s->busy_cycles) ||
	    put_nonzero(skb, DRM_TELEMETRY_A_SAMPLE_FREQ_HZ, s->freq_hz) ||
	    put_nonzero(skb, DRM_TELEMETRY_A_SAMPLE_FREQ_LIMIT_HZ, READ_ONCE(tel->freq_limit_hz)))
		return -EMSGSIZE;

	for (i = 0; i < s->num_engines; i++)
		if (engine_put(skb, &s->engines[i]))
			return -EMSGSIZE;

	return 0;
}

static noinline_for_stack int regions_put(struct sk_buff *skb, struct drm_telemetry *tel,
					  bool privileged, bool *withheld)
{
	struct drm_telemetry_regions regions;
	unsigned int i;

	drm_telemetry_get_regions(tel, &regions);
	for (i = 0; i < regions.count; i++) {
		if (regions.privileged & BIT(i) && !privileged)
			*withheld = true;
		else if (region_put(skb, &regions, i))
			return -EMSGSIZE;
	}

	return 0;
}

/* Sets *@withheld if a region was left out because the reader is not @privileged. */
static int sample_put(struct sk_buff *skb, struct drm_telemetry *tel,
		      const struct drm_telemetry_sample *sample, bool privileged, bool *withheld)
{
	u64 resets;
	int err;

	if (!drm_telemetry_enter(tel))
		return -ENODEV;

	resets = tel->funcs->get_resets ? tel->funcs->get_resets(tel->dev) : DRM_TELEMETRY_UNKNOWN;
	err = window_put(skb, tel, sample) ?:
	      put_known(skb, DRM_TELEMETRY_A_SAMPLE_RESETS, resets) ?:
	      regions_put(skb, tel, privileged, withheld);
	drm_telemetry_leave(tel);

	return err;
}

/* Returns 0, -EMSGSIZE, or -ENODEV if the device has been unregistered. */
int drm_telemetry_sample_fill(struct sk_buff *skb, struct drm_telemetry *tel,
			      const struct drm_telemetry_sample *sample, const struct sock *reader)
{
	const void *start = skb_tail_pointer(skb);
	bool withheld = false;
	int err;

	/*
	 * Security modules log failed capability checks. So build the unprivileged
	 * message first, and check the reader's privilege only if a region was left
	 * out.
	 */
	err = sample_put(skb, tel, sample, false, &withheld);
	if (err || !withheld || !is_privileged(reader))
		return err;

	nlmsg_trim(skb, start);

	return sample_put(skb, tel, sample, true, &withheld);
}

/*
 * Netlink tracks group membership across all network namespaces, so asking about
 * init_net covers them all. Sockets that the access setting refuses count too.
 */
bool drm_telemetry_has_listeners(unsigned int group)
{
	return READ_ONCE(drm_telemetry_family_live) &&
	       genl_has_listeners(&drm_telemetry_nl_family, &init_net, group);
}

static int multicast_filter(struct sock *sk, struct sk_buff *skb, void *data)
{
	const struct audience *audience = data;

	return !drm_telemetry_admits_sock(audience->access, sk) ||
	       (audience->except_privileged && is_privileged(sk));
}

/* @skb is NULL if its allocation failed. Then set ENOBUFS on the listeners, so they dump again. */
static void multicast_net(struct net *net, struct sk_buff *skb, unsigned int group,
			  struct audience audience, gfp_t gfp)
{
	if (skb)
		genlmsg_multicast_netns_filtered(&drm_telemetry_nl_family, net, skb, 0, group,
						 gfp, multicast_filter, &audience);
	else
		genl_set_err(&drm_telemetry_nl_family, net, 0, group, -ENOBUFS);
}

/*
 * Consumes @skb, which is NULL if it could not be allocated.
 * genlmsg_multicast_allns() is not used, because it skips the remaining namespaces
 * as soon as one socket with NETLINK_BROADCAST_ERROR is full.
 */
static void multicast(struct sk_buff *skb, unsigned int group, struct audience audience)
{
	struct net *net;

	if (audience.access != DRM_TELEMETRY_ACCESS_ALL) {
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

/*
 * Returns NULL if @group has no listeners, or if the allocation failed. In the
 * second case the listeners get ENOBUFS.
 */
static struct sk_buff *notification_new(u8 cmd, unsigned int group, struct audience audience)
{
	struct sk_buff *skb;

	if (!drm_telemetry_has_listeners(group))
		return NULL;

	skb = genlmsg_new(GENLMSG_DEFAULT_SIZE, GFP_KERNEL);
	if (skb)
		genlmsg_put(skb, 0, 0, &drm_telemetry_nl_family, 0, cmd);
	else
		multicast(NULL, group, audience);

	return skb;
}

/* Send @skb, or free it if @err says that building the message failed. */
static void notification_send(struct sk_buff *skb, int err, unsigned int group,
			      struct audience audience)
{
	if (err) {
		WARN_ON_ONCE(err == -EMSGSIZE);
		nlmsg_free(skb);
		return;
	}

	nlmsg_end(skb, nlmsg_hdr(skb));
	multicast(skb, group, audience);
}

void drm_telemetry_notify_dev(struct drm_telemetry *tel, u8 cmd, enum drm_telemetry_access access)
{
	struct audience audience = { .access = access };
	struct sk_buff *skb = notification_new(cmd, DRM_TELEMETRY_NLGRP_MGMT, audience);

	lockdep_assert_held(&tel->send_lock);

	if (skb)
		notification_send(skb, drm_telemetry_dev_fill(skb, tel), DRM_TELEMETRY_NLGRP_MGMT,
				  audience);
}

/*
 * Returns true if a privileged region was left out. Privileged sockets were then
 * skipped, and the caller must send them the full sample.
 */
static bool sample_send(struct drm_telemetry *tel, const struct drm_telemetry_sample *sample,
			enum drm_telemetry_access access)
{
	struct audience audience = { .access = access };
	struct sk_buff *skb;
	int err;

	skb = notification_new(DRM_TELEMETRY_CMD_SAMPLE_NTF, DRM_TELEMETRY_NLGRP_SAMPLE, audience);
	if (!skb)
		return false;

	err = sample_put(skb, tel, sample, access == DRM_TELEMETRY_ACCESS_PERFMON,
			 &audience.except_privileged);
	notification_send(skb, err, DRM_TELEMETRY_NLGRP_SAMPLE, audience);

	return audience.except_privileged;
}

void drm_telemetry_notify_sample(struct drm_telemetry *tel,
				 const struct drm_telemetry_sample *sample)
{
	lockdep_assert_held(&tel->send_lock);

	if (sample_send(tel, sample, drm_telemetry_access()))
		sample_send(tel, sample, DRM_TELEMETRY_ACCESS_PERFMON);
}

/* Announce a change of the access setting when there is no device: the message is empty. */
void drm_telemetry_notify_access(enum drm_telemetry_access access)
{
	struct audience audience = { .access = access };
	struct sk_buff *skb = notification_new(DRM_TELEMETRY_CMD_DEV_CHANGE_NTF,
					       DRM_TELEMETRY_NLGRP_MGMT, audience);

	if (skb)
		notification_send(skb, 0, DRM_TELEMETRY_NLGRP_MGMT, audience);
}
