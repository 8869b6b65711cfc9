// SPDX-License-Identifier: MIT
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/units.h"
#include "model/range.h"
#include "model/timeline.h"

#define MARK_PREFIX	"mark:"
#define MORE		", ..."

int bound_parse(struct bound *bound, const char *text)
{
	uint64_t ns;

	*bound = (struct bound){ .text = text };
	if (!strncmp(text, MARK_PREFIX, strlen(MARK_PREFIX)))
		bound->mark = text + strlen(MARK_PREFIX);
	else if (!parse_duration(text, &ns))
		bound->ns = (int64_t)min_u64(ns, TIMELINE_MAX);
	else if (*text != '-' || !isdigit((unsigned char)text[1]))
		bound->mark = text;
	else
		return fail("a time counts from the recording's start, and cannot be negative");
	return bound->mark && !*bound->mark ? fail("give a time such as 1.5s, or a mark") : 0;
}

int64_t range_from(const struct range *range)
{
	return !range->from.text ? INT64_MIN : range->from.mark ? INT64_MAX : range->from.ns;
}

int64_t range_to(const struct range *range)
{
	return !range->to.text || range->to.mark ? INT64_MAX : range->to.ns;
}

static void note_mark(struct range *range, const char *name)
{
	size_t len = strlen(range->marks);
	char quoted[64];

	snprintf(quoted, sizeof(quoted), "'%.60s'", name);
	if (strstr(range->marks, quoted) || strstr(range->marks, "'" MORE))
		return;
	if (len + strlen(quoted) + 2 + sizeof(MORE) <= sizeof(range->marks))
		snprintf(range->marks + len, sizeof(range->marks) - len, "%s%s", len ? ", " : "",
			 quoted);
	else
		memcpy(range->marks + len, MORE, sizeof(MORE));
}

static bool reach(struct bound *bound, const struct event *mark)
{
	if (!bound->mark || strcmp(bound->mark, mark->context->name) != 0)
		return false;
	bound->mark = NULL;
	bound->ns = mark->end_ns;
	return true;
}

bool range_feed(struct range *range, const struct event *event)
{
	if (event->end_ns > range->last_ns)
		range->last_ns = event->end_ns;
	if (event->type == EVENT_MARK) {
		note_mark(range, event->context->name);
		/* With the same name for both, the range ends at the next such mark. */
		if (!reach(&range->from, event) && event->end_ns >= range_from(range))
			reach(&range->to, event);
	}
	if (event->start_ns == event->end_ns)
		return event->end_ns >= range_from(range) && event->end_ns <= range_to(range);
	return event->end_ns > range_from(range) && event->start_ns < range_to(range);
}

int range_check(const struct range *range, const char *path)
{
	const struct bound *from = &range->from, *to = &range->to;
	const char *name = strcmp(path, "-") != 0 ? path : "standard input";
	struct buf length = {};

	if ((from->mark || to->mark) && !*range->marks)
		return fail("%s has no marks, and '%s' is not a time such as 1.5s", name,
			    from->mark ?: to->mark);
	if (from->mark || to->mark)
		return fail("%s has no mark '%s'%s; its marks are %s", name, from->mark ?: to->mark,
			    !from->mark && from->text ? " after --from" : "", range->marks);
	if (to->text && to->ns <= (from->text ? from->ns : 0))
		return fail("%s: --to %s is not later than %s%s", name, to->text,
			    from->text ? "--from " : "the start", from->text ?: "");
	if (!from->text || from->ns < range->last_ns)
		return 0;
	text_duration(&length, range->last_ns);
	fail("%s ends at %s, so nothing follows --from %s", name, buf_str(&length), from->text);
	buf_free(&length);
	return -1;
}
