// SPDX-License-Identifier: MIT
#include <string.h>

#include "base/clock.h"
#include "model/source.h"
#include "sensors/awake.h"
#include "sensors/sysfs.h"

/* The most by which a read postpones a sleep. The shortest real delay is xe's, one second. */
#define RECENT_NS (250 * NS_PER_MS)

/* The kernel caches both files. A connector that is not enabled says "On" too. */
static bool lights_display(const char *dir)
{
	bool lit = false;
	glob_t found;

	sysfs_glob(dir, "drm/card[0-9]*/card[0-9]*-*", &found);
	for (size_t i = 0; !lit && i < found.gl_pathc; i++)
		lit = !strstr(basename(found.gl_pathv[i]), "-Writeback-") &&
		      sysfs_is(found.gl_pathv[i], "enabled", "enabled") &&
		      sysfs_is(found.gl_pathv[i], "dpms", "On");
	globfree(&found);
	return lit;
}

bool cannot_sleep(const char *dir)
{
	char status[ATTRIBUTE_SIZE];

	/* A kernel without CONFIG_PM lacks the file. */
	if (!sysfs_text(dir, "power/runtime_status", status) || !strcmp(status, "unsupported"))
		return true;
	return !strcmp(status, "active") &&
	       (sysfs_is(dir, "power/control", "on") ||
		sysfs_number(dir, "power/autosuspend_delay_ms") < 0 || lights_display(dir));
}

bool is_awake_by(struct kept_file *status, const char *dir)
{
	char text[ATTRIBUTE_SIZE];

	return kept_text(status, dir, "power/runtime_status", text) && !strcmp(text, "active");
}

bool is_awake(const char *dir)
{
	struct kept_file status = {};
	bool awake = is_awake_by(&status, dir);

	kept_close(&status);
	return awake;
}

bool shows_work(const struct drmtelem_sample *sample)
{
	return sample->load_percent > 0 && !sample->suspended;
}

/* At worst, all the work came at the start of the window, on all of an engine's units at once. */
uint64_t work_recent_until(const struct drmtelem_sample *sample)
{
	double idle_ns = (double)sample->window_ns * (1 - sample->load_percent / 100);
	int64_t age_ns = (int64_t)(wallclock_now() - sample->time_ns);
	double left_ns = RECENT_NS - idle_ns - (double)age_ns;

	return shows_work(sample) && left_ns > 0 ? now_ns() + (uint64_t)left_ns : 0;
}

bool measures_recent_work(const char *name)
{
	const struct selector selector = { &name, 1 };
	struct source *src = source_live(&(struct live_options){ .selector = &selector });
	const struct device *same = src ? source_device(src, 0) : NULL;
	bool recent = same && !source_measure(src, NULL) && same->answered &&
		      work_recent_until(&same->answer);

	source_close(src, NULL);
	return recent;
}
