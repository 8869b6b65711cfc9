/* SPDX-License-Identifier: MIT */
/*
 * Reading a netlink attribute. libnl's accessors are functions in a shared library, and
 * calling them would cost a subscriber more than all else that it does with a sample.
 */
#ifndef DT_ATTR_H
#define DT_ATTR_H

#include <stdbool.h>
#include <string.h>

#include <linux/netlink.h>

#include <drmtelem.h>

/* A run of attributes. @left is above 0 after the last if the bytes that remain are not one. */
struct dt_attrs {
	const struct nlattr *at;
	int left;
};

static inline bool dt_attrs_ok(struct dt_attrs attrs)
{
	int len = attrs.left >= NLA_HDRLEN ? attrs.at->nla_len : 0;

	return len >= NLA_HDRLEN && len <= attrs.left;
}

static inline void dt_attrs_next(struct dt_attrs *attrs)
{
	int size = NLA_ALIGN(attrs->at->nla_len);

	attrs->at = (const struct nlattr *)((const char *)attrs->at + size);
	attrs->left -= size;
}

static inline unsigned int dt_attr_type(const struct nlattr *attr)
{
	return attr->nla_type & NLA_TYPE_MASK;
}

static inline struct dt_attrs dt_attr_nested(const struct nlattr *attr)
{
	return (struct dt_attrs){ attr + 1, attr->nla_len - NLA_HDRLEN };
}

/* A "uint" takes four bytes if it fits them, and otherwise eight, which may be unaligned. */
static inline uint64_t dt_attr_number(const struct nlattr *attr)
{
	uint64_t value = DRMTELEM_UNKNOWN;

	if (attr->nla_len == NLA_HDRLEN + sizeof(uint32_t))
		value = *(const uint32_t *)(attr + 1);
	else if (attr->nla_len == NLA_HDRLEN + sizeof(uint64_t))
		memcpy(&value, attr + 1, sizeof(value));
	else if (attr->nla_len == NLA_HDRLEN + sizeof(uint16_t))
		value = *(const uint16_t *)(attr + 1);
	return value;
}

/* Returns NULL if @attr is NULL, or its text has no end. */
static inline const char *dt_attr_string(const struct nlattr *attr)
{
	return attr && memchr(attr + 1, 0, attr->nla_len - NLA_HDRLEN) ? (const char *)(attr + 1) :
									  NULL;
}

#endif
