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

/* The parts of a sample that the driver gives when the message is built */
struct readings {
	u64 resets;
	struct drm_telemetry_regions regions;
};

static bool is_privileged(const struct sock *sk)
{
	return drm_telemetry_admits_sock(DRM_TELEMETRY_ACCESS_PERFMON, sk);
}

/*
 * Like nla_reserve(), but inline. Each device sends many samples a second, and calls
 * to nla_put() would take a tenth of all the instructions that a sample costs.
 */
static __always_inline struct nlattr *reserve(struct sk_buff *skb, int attr, size_t len)
{
	struct nlattr *nla;

	if (skb_tailroom(skb) < nla_total_size(len))
		return NULL;

	nla = __skb_put(skb, nla_total_size(len));
	nla->nla_type = attr;
	nla->nla_len = nla_attr_size(len);

	return nla;
}

/* A netlink "uint" is 4 bytes if the value fits in 32 bits, and otherwise 8, unpadded. */
static __always_inline int put_uint(struct sk_buff *skb, int attr, u64 value)
{
	struct nlattr *nla = reserve(skb, attr, value > U32_MAX ? sizeof(u64) : sizeof(u32));

	if (!nla)
		return -EMSGSIZE;

	if (value > U32_MAX)
		memcpy(nla_data(nla), &value, sizeof(value));
	else
		*(u32 *)nla_data(nla) = value;

	return 0;
}

static __always_inline int put_known(struct sk_buff *skb, int attr, u64 value)
{
	return value == DRM_TELEMETRY_UNKNOWN ? 0 : put_uint(skb, attr, value);
}

static __always_inline int put_nonzero(struct sk_buff *skb, int attr, u64 value)
{
	return value ? put_uint(skb, attr, value) : 0;
}

static int put_name(struct sk_buff *skb, int attr, const char *name)
{
	size_t len = strlen(name);
	struct nlattr *nla = reserve(skb, attr, len + 1);

	if (!nla)
		return -EMSGSIZE;

	/* The last word has the NUL and the padding. */
	((u32 *)nla_data(nla))[len / sizeof(u32)] = 0;
	memcpy(nla_data(nla), name, len);

	return 0;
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
	    put_uint(skb, DRM_TELEMETRY_A_DEV_PERIOD_NS, info.period_ns) ||
	    put_nonzero(skb, DRM_TELEMETRY_A_DEV_FREQ_MIN_HZ, info.freq_min_hz) ||
	    put_nonzero(skb, DRM_TELEMETRY_A_DEV_FREQ_MAX_HZ, info.freq_max_hz))
		return -EMSGSIZE;

	return 0;
}

static int engine_put(struct sk_buff *skb, const struct drm_telemetry_busy_time *engine)
{
	struct nlattr *nest = reserve(skb, NLA_F_NESTED | DRM_TELEMETRY_A_SAMPLE_ENGINE, 0);

	if (!nest ||
	    put_name(skb, DRM_TELEMETRY_A_ENGINE_NAME, engine->name) ||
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
	struct nlattr *nest = reserve(skb, NLA_F_NESTED | DRM_TELEMETRY_A_SAMPLE_REGION, 0);

	if (!nest ||
	    put_name(skb, DRM_TELEMETRY_A_REGION_NAME, regions->names[i]) ||
	    put_uint(skb, DRM_TELEMETRY_A_REGION_USED_BYTES, regions->used_bytes[i]) ||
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

	if (put_uint(skb, DRM_TELEMETRY_A_SAMPLE_ID, tel->id) ||
	    put_uint(skb, DRM_TELEMETRY_A_SAMPLE_SEQ, s->seq) ||
	    put_uint(skb, DRM_TELEMETRY_A_SAMPLE_TIMESTAMP_NS, s->timestamp_ns) ||
	    (s->suspended && nla_put_flag(skb, DRM_TELEMETRY_A_SAMPLE_SUSPENDED)) ||
	    put_uint(skb, DRM_TELEMETRY_A_SAMPLE_WINDOW_NS, s->window_ns) ||
	    put_known(skb, DRM_TELEMETRY_A_SAMPLE_WINDOW_BUSY_NS, s->device.window_ns) ||
	    put_known(skb, DRM_TELEMETRY_A_SAMPLE_BUSY_NS, s->device.total_ns) ||
	    put_nonzero(skb, DRM_TELEMETRY_A_SAMPLE_BUSY_SOURCE, s->busy_source) ||
	    put_uint(skb, DRM_TELEMETRY_A_SAMPLE_SUSPENDED_NS, s->suspended_ns) ||
	    ((has_totals || s->unseen_ns) &&
	     put_uint(skb, DRM_TELEMETRY_A_SAMPLE_UNSEEN_NS, s->unseen_ns)) ||
	    put_known(skb, DRM_TELEMETRY_A_SAMPLE_BUSY_CYCLES, s->busy_cycles) ||
	    put_nonzero(skb, DRM_TELEMETRY_A_SAMPLE_FREQ_HZ, s->freq_hz) ||
	    put_nonzero(skb, DRM_TELEMETRY_A_SAMPLE_FREQ_LIMIT_HZ, READ_ONCE(tel->freq_limit_hz)))
		return -EMSGSIZE;

	for (i = 0; i < s->num_engines; i++)
		if (engine_put(skb, &s->engines[i]))
			return -EMSGSIZE;

	return 0;
}

/* Call the driver. The caller must have called drm_telemetry_enter(). */
static void readings_get(struct readings *readings, struct drm_telemetry *tel)
{
	const struct drm_telemetry_funcs *funcs = tel->funcs;

	readings->resets = funcs->get_resets ? funcs->get_resets(tel->dev) : DRM_TELEMETRY_UNKNOWN;
	drm_telemetry_get_regions(tel, &readings->regions);
}

/* The most that sample_put() can add. Each attribute is a number, a name or a nest. */
static size_t sample_size(const struct drm_telemetry_sample *sample,
			  const struct readings *readings)
{
	size_t number = nla_total_size(sizeof(u64));
	size_t named_nest = nla_total_size(0) + nla_total_size(DRM_TELEMETRY_MAX_NAME + 1);

	return DRM_TELEMETRY_A_SAMPLE_MAX * number +
	       sample->num_engines * (named_nest + (DRM_TELEMETRY_A_ENGINE_MAX - 1) * number) +
	       readings->regions.count * (named_nest + (DRM_TELEMETRY_A_REGION_MAX - 1) * number);
}

static int sample_put(struct sk_buff *skb, struct drm_telemetry *tel,
		      const struct drm_telemetry_sample *sample, const struct readings *readings,
		      bool privileged)
{
	const struct drm_telemetry_regions *regions = &readings->regions;
	unsigned int i;

	if (window_put(skb, tel, sample) ||
	    put_known(skb, DRM_TELEMETRY_A_SAMPLE_RESETS, readings->resets))
		return -EMSGSIZE;

	for (i = 0; i < regions->count; i++)
		if ((privileged || !(regions->privileged & BIT(i))) && region_put(skb, regions, i))
			return -EMSGSIZE;

	return 0;
}

/* Returns 0, -EMSGSIZE, or -ENODEV if the device has been unregistered. */
int drm_telemetry_sample_fill(struct sk_buff *skb, struct drm_telemetry *tel,
			      const struct drm_telemetry_sample *sample, const struct sock *reader)
{
	struct readings readings;
	int err;

	if (!drm_telemetry_enter(tel))
		return -ENODEV;

	/* Security modules log failed capability checks, so check only if it matters. */
	readings_get(&readings, tel);
	err = sample_put(skb, tel, sample, &readings,
			 readings.regions.privileged && is_privileged(reader));
	drm_telemetry_leave(tel);

	return err;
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

/* Returns NULL if the allocation failed. The listeners then get ENOBUFS. */
static struct sk_buff *notification_new(u8 cmd, size_t size, unsigned int group,
					struct audience audience)
{
	struct sk_buff *skb = genlmsg_new(size, GFP_KERNEL);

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
	struct sk_buff *skb;

	lockdep_assert_held(&tel->send_lock);

	if (!drm_telemetry_has_listeners(DRM_TELEMETRY_NLGRP_MGMT))
		return;

	skb = notification_new(cmd, GENLMSG_DEFAULT_SIZE, DRM_TELEMETRY_NLGRP_MGMT, audience);
	if (skb)
		notification_send(skb, drm_telemetry_dev_fill(skb, tel), DRM_TELEMETRY_NLGRP_MGMT,
				  audience);
}

/* Allocate no more than is needed, or netlink would copy the message into a smaller buffer. */
static void sample_send(struct drm_telemetry *tel, const struct drm_telemetry_sample *sample,
			const struct readings *readings, struct audience audience)
{
	bool privileged = audience.access == DRM_TELEMETRY_ACCESS_PERFMON;
	struct sk_buff *skb;

	skb = notification_new(DRM_TELEMETRY_CMD_SAMPLE_NTF, sample_size(sample, readings),
			       DRM_TELEMETRY_NLGRP_SAMPLE, audience);
	if (skb)
		notification_send(skb, sample_put(skb, tel, sample, readings, privileged),
				  DRM_TELEMETRY_NLGRP_SAMPLE, audience);
}

/*
 * Call this only for a window that ended while there was a listener. It does not check
 * again for listeners, nor that the family is registered.
 */
void drm_telemetry_notify_sample(struct drm_telemetry *tel,
				 const struct drm_telemetry_sample *sample)
{
	struct audience audience = { .access = drm_telemetry_access() };
	struct readings readings;

	lockdep_assert_held(&tel->send_lock);

	if (!drm_telemetry_enter(tel))
		return;

	/* If there is a privileged region, privileged sockets get a copy of their own with it. */
	readings_get(&readings, tel);
	audience.except_privileged = readings.regions.privileged &&
				     audience.access != DRM_TELEMETRY_ACCESS_PERFMON;
	sample_send(tel, sample, &readings, audience);
	if (audience.except_privileged)
		sample_send(tel, sample, &readings,
			    (struct audience){ .access = DRM_TELEMETRY_ACCESS_PERFMON });
	drm_telemetry_leave(tel);
}

/* Announce a change of the access setting when there is no device: the message is empty. */
void drm_telemetry_notify_access(enum drm_telemetry_access access)
{
	struct audience audience = { .access = access };
	struct sk_buff *skb;

	if (!drm_telemetry_has_listeners(DRM_TELEMETRY_NLGRP_MGMT))
		return;

	skb = notification_new(DRM_TELEMETRY_CMD_DEV_CHANGE_NTF, 0, DRM_TELEMETRY_NLGRP_MGMT,
			       audience);
	if (skb)
		notification_send(skb, 0, DRM_TELEMETRY_NLGRP_MGMT, audience);
}
