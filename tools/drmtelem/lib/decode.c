// SPDX-License-Identifier: MIT
/*
 * Decodes bytes into messages, with no I/O. Attributes are walked rather than given to
 * nla_parse(), which keeps only the last of a repeated one.
 */
#include <errno.h>
#include <limits.h>
#include <string.h>

#include <linux/genetlink.h>
#include <netlink/attr.h>
#include <netlink/msg.h>

#include "attr.h"
#include "decode.h"
#include "drm_telemetry.h"

#define MAX_ERRNO 4095

/* Set the @size bytes of numbers at @first to DRMTELEM_UNKNOWN, which has every bit set. */
static void forget(void *first, size_t size)
{
	memset(first, 0xff, size);
}

/* Returns false if @attr is not one of the @numbers. */
static inline bool store(void *holder, const struct dt_numbers *numbers, const struct nlattr *attr)
{
	/* A number has no flags in its type. */
	size_t type = attr->nla_type, end = type < DT_NUMBERS_MAX ? numbers->end_of[type] : 0;

	if (end)
		*(uint64_t *)((char *)holder + end - sizeof(uint64_t)) = dt_attr_number(attr);
	return end;
}

/* Returns whether the attributes fill the message. */
static bool decode_device(struct dt_attrs attrs, struct dt_device_info *info)
{
	info->driver = NULL;
	info->bus_id = NULL;
	forget(info->value, sizeof(info->value));
	for (; dt_attrs_ok(attrs); dt_attrs_next(&attrs)) {
		if (dt_attr_type(attrs.at) == DRM_TELEMETRY_A_DEV_DRIVER)
			info->driver = dt_attr_string(attrs.at);
		else if (dt_attr_type(attrs.at) == DRM_TELEMETRY_A_DEV_BUS_ID)
			info->bus_id = dt_attr_string(attrs.at);
		else
			store(info, &dt_device_numbers, attrs.at);
	}
	return attrs.left <= 0;
}

/* Returns false if the name is empty, too long, or has no end. */
static bool copy_name(char name[DT_NAME_SIZE], const struct nlattr *attr)
{
	const char *text = (const char *)(attr + 1);
	int len = attr->nla_len - NLA_HDRLEN, room = len < DT_NAME_SIZE ? len : DT_NAME_SIZE;

	for (int i = 0; i < room; i++) {
		name[i] = text[i];
		if (!text[i])
			return i > 0;
	}
	return false;
}

static inline int decode_part(struct dt_attrs attrs, unsigned int name_type,
			      const struct dt_numbers *numbers, struct dt_parts *parts)
{
	struct dt_part *part = dt_parts_add_unnamed(parts);
	const struct nlattr *name = NULL;

	if (!part)
		return -ENOMEM;
	for (; dt_attrs_ok(attrs); dt_attrs_next(&attrs))
		if (!store(part, numbers, attrs.at) && dt_attr_type(attrs.at) == name_type)
			name = attrs.at;
	/* Drop a part whose name the spec does not allow, but keep the rest of the sample. */
	if (!name || !copy_name(part->name, name))
		parts->count--;
	return 0;
}

static int decode_sample(struct dt_attrs attrs, struct dt_message *msg)
{
	struct drmtelem_sample *sample = &msg->sample;
	uint64_t id = DRMTELEM_UNKNOWN;
	int err = 0;

	forget(sample, offsetof(struct drmtelem_sample, engines));
	sample->suspended = 0;
	sample->window_suspended_ns = DRMTELEM_UNKNOWN;
	sample->engines.count = 0;
	sample->regions.count = 0;
	for (; dt_attrs_ok(attrs); dt_attrs_next(&attrs)) {
		if (store(sample, &dt_sample_numbers, attrs.at))
			continue;
		switch (dt_attr_type(attrs.at)) {
		case DRM_TELEMETRY_A_SAMPLE_ID:
			id = dt_attr_number(attrs.at);
			break;
		case DRM_TELEMETRY_A_SAMPLE_ENGINE:
			err = decode_part(dt_attr_nested(attrs.at), DRM_TELEMETRY_A_ENGINE_NAME,
					  &dt_engine_numbers, &sample->engines);
			break;
		case DRM_TELEMETRY_A_SAMPLE_REGION:
			err = decode_part(dt_attr_nested(attrs.at), DRM_TELEMETRY_A_REGION_NAME,
					  &dt_region_numbers, &sample->regions);
			break;
		default:
			break;
		}
		if (err)
			return err;
	}

	if (attrs.left > 0 || id > UINT32_MAX || sample->seq == DRMTELEM_UNKNOWN ||
	    sample->timestamp_ns == DRMTELEM_UNKNOWN || sample->window_ns == DRMTELEM_UNKNOWN)
		return -EBADMSG;
	msg->sample_id = id;
	/* A flag has no payload, so it was stored as an unknown number. */
	sample->suspended = !!sample->suspended;
	dt_sample_derive(sample);
	return 0;
}

static bool is_named(struct nlattr *head, int len, int type, const char *wanted)
{
	const char *name = dt_attr_string(nla_find(head, len, type));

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
			return dt_attr_number(id);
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
	msg->family.id = dt_attr_number(id);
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
		msg->extack = dt_attr_string(nla_find((struct nlattr *)(data + skip),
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
	if (hdr->nlmsg_len < NLMSG_LENGTH(GENL_HDRLEN))
		return -EBADMSG;

	genl = NLMSG_DATA(hdr);
	head = (struct nlattr *)(genl + 1);
	len = (int)(hdr->nlmsg_len - NLMSG_LENGTH(GENL_HDRLEN));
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
		if (!decode_device((struct dt_attrs){ head, len }, &msg->device))
			return -EBADMSG;
		if (msg->device.value[DRMTELEM_DEVICE_ID] <= UINT32_MAX)
			return 0;
		/* Only a change of the access setting comes without a device. */
		msg->kind = DT_ACCESS;
		return msg->cmd == DRM_TELEMETRY_CMD_DEV_CHANGE_NTF ? 0 : -EBADMSG;
	case DRM_TELEMETRY_CMD_SAMPLE_GET:
	case DRM_TELEMETRY_CMD_SAMPLE_NTF:
		msg->kind = DT_SAMPLE;
		return decode_sample((struct dt_attrs){ head, len }, msg);
	default:
		return 0;
	}
}
