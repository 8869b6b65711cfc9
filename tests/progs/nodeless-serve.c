// SPDX-License-Identifier: MIT
/*
 * With the objects of serve and nodeless-drmtelem.c, this makes a serve that needs no kernel.
 * It has one device, whose render minor is 128, and of the metrics only those of --cgroups.
 * $MOCK_DRIVER names its driver.
 * While the file "refused" exists, the kernel seems to refuse access.
 */
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "format/metrics.h"

/* For the linker's --wrap. */
struct source *fake_live(const struct live_options *options) __asm__("__wrap_source_live");
int fake_collect(struct buf *out, const struct selector *selector, bool may_be_gone)
	__asm__("__wrap_metrics_collect");

static int check_access(void)
{
	return access("refused", F_OK) ? 0 : fail("access refused");
}

static enum source_status no_event(struct source *src, uint64_t deadline, struct event *event)
{
	return check_access() ? SOURCE_ERROR : SOURCE_TIMEOUT;
}

static void release_nothing(struct source *src)
{
}

struct source *fake_live(const struct live_options *options)
{
	struct source *src;
	struct device *dev;

	if (check_access())
		return NULL;
	src = xzalloc(sizeof(*src));
	src->next = no_event;
	src->release = release_nothing;
	src->selector = options->selector;
	dev = source_add_device(src, "card0", "gpu", getenv("MOCK_DRIVER") ?: "made-up");
	dev->render_minor = 128;
	dev->present = source_select(src, dev);
	return src;
}

int fake_collect(struct buf *out, const struct selector *selector, bool may_be_gone)
{
	return 0;
}
