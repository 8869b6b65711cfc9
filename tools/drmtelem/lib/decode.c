// SPDX-License-Identifier: MIT
/*
 * Decodes bytes into messages, with no I/O. Attributes are walked rather than given to
 * nla_parse(), which keeps only the last of a repeated one.
 */
#include <errno.h>
#include <limits.h>
#include <string.h>

#include <netlink/attr.h>
#include <netlink/genl/genl.h>
#include <netlink/msg.h>

#include "decode.h"
#include "drm_telemetry.h"

#define MAX_ERRNO 4095

/* A "uint" takes four bytes if it fits them, and nla_get_u64() reads that as 0. */
static uint64_t get_number(const struct nlattr *attr)
{
	switch (nla_len(attr)) {
	case sizeof(uint16_t):
		return nla_get_u16(attr);
	case sizeof(uint32_t):
		return nla_get_u32(attr);
	case sizeof(uint64_t):
		return nla_get_u64(attr);
	default:
		return DRMTELEM_UNKNOWN;
	}
}

static const char *get_string(const struct nlattr *attr)
{
	return attr && memchr(nla_data(attr), 0, nla_len(attr)) ? nla_data(attr) : NULL;
}

static void set(void *holder, const struct dt_number *number, uint64_t value)
{
	((uint64_t *)holder)[number->offset / sizeof(value)] = value;
}

static void forget(void *holder, const struct dt_number *number)
{
	for (; number->key; number++)
		set(holder, number, DRMTELEM_UNKNOWN);
}

static void store(void *holder, const struct dt_number *number, const struct nlattr *attr)
{
	int type = nla_type(attr);

	while (number->key && number->attr != type)
		number++;
	if (number->key)
		set(holder, number, get_number(attr));
}

/* Returns whether the attributes fill the message. */
static bool decode_device(struct nlattr *head, int len, struct dt_device_info *info)
{
	struct nlattr *attr;
	int left;

	info->driver = NULL;
	info->bus_id = NULL;
	info->value[0] = DRMTELEM_UNKNOWN;
	forget(info, dt_device_numbers);
	nla_for_each_attr(attr, head, len, left) {
		if (nla_type(attr) == DRM_TELEMETRY_A_DEV_DRIVER)
			info->driver = get_string(attr);
		else if (nla_type(attr) == DRM_TELEMETRY_A_DEV_BUS_ID)
			info->bus_id = get_string(attr);
		else
			store(info, dt_device_numbers, attr);
	}
	return left <= 0;
}

static int decode_part(struct nlattr *nest, int name_type, const struct dt_number *numbers,
		       struct dt_parts *parts)
{
	struct dt_part *part = dt_parts_add(parts, "");
	const char *name = NULL;
	struct nlattr *attr;
	int left;

	if (!part)
		return -ENOMEM;
	nla_for_each_nested(attr, nest, left) {
		if (nla_type(attr) == name_type)
			name = get_string(attr);
		else
			store(part, numbers, attr);
	}
	/* Drop a part whose name the spec does not allow, but keep the rest of the sample. */
	if (!name || !*name || !memccpy(part->name, name, 0, sizeof(part->name)))
		parts->count--;
	return 0;
}

static int decode_sample(struct nlattr *head, int len, struct dt_message *msg)
{
	struct drmtelem_sample *sample = &msg->sample;
	uint64_t id = DRMTELEM_UNKNOWN;
	struct nlattr *attr;
	int left, err = 0;

	forget(sample, dt_sample_numbers);
	sample->suspended = 0;
	sample->window_suspended_ns = DRMTELEM_UNKNOWN;
	sample->engines.count = 0;
	sample->regions.count = 0;
	nla_for_each_attr(attr, head, len, left) {
		switch (nla_type(attr)) {
		case DRM_TELEMETRY_A_SAMPLE_ID:
			id = get_number(attr);
			break;
		case DRM_TELEMETRY_A_SAMPLE_SUSPENDED:
			sample->suspended = 1;
			break;
		case DRM_TELEMETRY_A_SAMPLE_ENGINE:
			err = decode_part(attr, DRM_TELEMETRY_A_ENGINE_NAME, dt_engine_numbers,
					  &sample->engines);
			break;
		case DRM_TELEMETRY_A_SAMPLE_REGION:
			err = decode_part(attr, DRM_TELEMETRY_A_REGION_NAME, dt_region_numbers,
					  &sample->regions);
			break;
		default:
			store(sample, dt_sample_numbers, attr);
		}
		if (err)
			return err;
	}

	if (left > 0 || id > UINT32_MAX || sample->seq == DRMTELEM_UNKNOWN ||
	    sample->timestamp_ns == DRMTELEM_UNKNOWN || sample->window_ns == DRMTELEM_UNKNOWN)
		return -EBADMSG;
	msg->sample_id = id;
	dt_sample_derive(sample);
	return 0;
}

static bool is_named(struct nlattr *head, int len, int type, const char *wanted)
{
	const char *name = get_string(nla_find(head, len, type));

	return name && !strcmp(name, wanted);
}

static uint32_t find_group(struct nlattr *groups, const char *name)
{
	struct nlattr *group, *id;
	int left;

	if (!groups)
		return 0;
	nla_for_each_nested(group, groups, left) {
		id = nla_find(nla_data(group), nla_len(group), CTRL_ATTR_MCAST_GRP_ID);
		if (id && is_named(nla_data(group), nla_len(group), CTRL_ATTR_MCAST_GRP_NAME, name))
			return get_number(id);
	}
	return 0;
}

static void decode_controller(struct nlattr *head, int len, struct dt_message *msg)
{
	struct nlattr *groups = nla_find(head, len, CTRL_ATTR_MCAST_GROUPS);
	struct nlattr *id = nla_find(head, len, CTRL_ATTR_FAMILY_ID);

	if (msg->cmd != CTRL_CMD_NEWFAMILY && msg->cmd != CTRL_CMD_DELFAMILY)
		return;
	if (!id || !is_named(head, len, CTRL_ATTR_FAMILY_NAME, DRM_TELEMETRY_FAMILY_NAME))
		return;
	msg->kind = DT_FAMILY;
	msg->family.id = get_number(id);
	msg->family.mgmt_group = find_group(groups, DRM_TELEMETRY_MCGRP_MGMT);
	msg->family.sample_group = find_group(groups, DRM_TELEMETRY_MCGRP_SAMPLE);
}

/*
 * NLMSG_DONE and NLMSG_ERROR both start with an errno and may end with an extack.
 * Between them an error quotes the request: its header, or all unless capped.
 */
static int decode_status(struct nlmsghdr *hdr, struct dt_message *msg)
{
	size_t len = nlmsg_datalen(hdr), skip = sizeof(int);
	struct nlmsgerr *status = nlmsg_data(hdr);
	char *data = nlmsg_data(hdr);

	msg->kind = DT_STATUS;
	msg->error = -EBADMSG;
	msg->extack = NULL;
	if (hdr->nlmsg_type == NLMSG_ERROR)
		skip = sizeof(*status);
	if (len < skip)
		return -EBADMSG;
	memcpy(&msg->error, data, sizeof(msg->error));
	if (msg->error > 0)
		msg->error = 0;
	else if (msg->error < -MAX_ERRNO)
		msg->error = -EBADMSG;

	if (!(hdr->nlmsg_flags & NLM_F_ACK_TLVS))
		return 0;
	if (hdr->nlmsg_type == NLMSG_ERROR && !(hdr->nlmsg_flags & NLM_F_CAPPED)) {
		if (status->msg.nlmsg_len > len)
			return 0;
		skip = sizeof(int) + NLMSG_ALIGN(status->msg.nlmsg_len);
	}
	if (skip < len)
		msg->extack = get_string(nla_find((struct nlattr *)(data + skip),
						  (int)(len - skip), NLMSGERR_ATTR_MSG));
	return 0;
}

int dt_decode(struct dt_cursor *cursor, uint16_t family_id, struct dt_message *msg)
{
	struct nlmsghdr *hdr = cursor->data;
	struct genlmsghdr *genl;
	struct nlattr *head;
	size_t size;
	int len;

	msg->kind = DT_OTHER;
	if (cursor->left > INT_MAX || !nlmsg_ok(hdr, (int)cursor->left)) {
		cursor->left = 0;
		return -EBADMSG;
	}
	size = NLMSG_ALIGN(hdr->nlmsg_len);
	if (size > cursor->left)
		size = cursor->left;
	cursor->data = (char *)cursor->data + size;
	cursor->left -= size;

	msg->seq = hdr->nlmsg_seq;
	msg->interrupted = hdr->nlmsg_flags & NLM_F_DUMP_INTR;
	if (hdr->nlmsg_type == NLMSG_DONE || hdr->nlmsg_type == NLMSG_ERROR)
		return decode_status(hdr, msg);
	if (hdr->nlmsg_type != GENL_ID_CTRL && (!family_id || hdr->nlmsg_type != family_id))
		return 0;
	if (!nlmsg_valid_hdr(hdr, GENL_HDRLEN))
		return -EBADMSG;

	genl = nlmsg_data(hdr);
	head = nlmsg_attrdata(hdr, GENL_HDRLEN);
	len = nlmsg_attrlen(hdr, GENL_HDRLEN);
	msg->cmd = genl->cmd;
	if (hdr->nlmsg_type == GENL_ID_CTRL) {
		decode_controller(head, len, msg);
		return 0;
	}

	switch (msg->cmd) {
	case DRM_TELEMETRY_CMD_DEV_GET:
	case DRM_TELEMETRY_CMD_DEV_ADD_NTF:
	case DRM_TELEMETRY_CMD_DEV_DEL_NTF:
	case DRM_TELEMETRY_CMD_DEV_CHANGE_NTF:
		msg->kind = DT_DEVICE;
		if (!decode_device(head, len, &msg->device))
			return -EBADMSG;
		if (msg->device.value[DRMTELEM_DEVICE_ID] <= UINT32_MAX)
			return 0;
		/* Only a change of the access setting comes without a device. */
		msg->kind = DT_ACCESS;
		return msg->cmd == DRM_TELEMETRY_CMD_DEV_CHANGE_NTF ? 0 : -EBADMSG;
	case DRM_TELEMETRY_CMD_SAMPLE_GET:
	case DRM_TELEMETRY_CMD_SAMPLE_NTF:
		msg->kind = DT_SAMPLE;
		return decode_sample(head, len, msg);
	default:
		return 0;
	}
}
