// SPDX-License-Identifier: MIT
#include <math.h>

#include <drmtelem.h>

#include "base/units.h"
#include "cmd/top/paint.h"
#include "cmd/top/quantity.h"

static struct buf quantity;

static struct buf *fresh(void)
{
	quantity.len = 0;
	return &quantity;
}

const char *as_percent(double percent)
{
	return as_load(percent, UNKNOWN);
}

const char *load_mark(uint64_t busy_source)
{
	if (busy_source == DRMTELEM_BUSY_SOURCE_QUEUED)
		return paint_is_ascii() ? "<=" : "≤";
	return busy_source == DRMTELEM_BUSY_SOURCE_SAMPLED ? "~" : "";
}

const char *as_load(double percent, uint64_t busy_source)
{
	buf_puts(fresh(), isnan(percent) ? "" : load_mark(busy_source));
	text_percent(&quantity, percent);
	return buf_str(&quantity);
}

const char *as_celsius(double celsius)
{
	if (isnan(celsius))
		return "-";
	buf_printf(fresh(), "%.0f%sC", celsius, paint_is_ascii() ? "" : "°");
	return buf_str(&quantity);
}

const char *as_watts(double watts)
{
	if (isnan(watts))
		return "-";
	buf_printf(fresh(), "%.*fW", watts < 99.95, watts);
	return buf_str(&quantity);
}

const char *as_position(int64_t ns)
{
	uint64_t hundredths = ns > 0 ? (uint64_t)ns / (10 * NS_PER_MS) : 0;
	uint64_t minutes = hundredths / 6000;

	buf_u64(fresh(), minutes >= 60 ? minutes / 60 : minutes);
	if (minutes >= 60)
		buf_printf(&quantity, ":%02d", (int)(minutes % 60));
	buf_printf(&quantity, ":%02d.%02d", (int)(hundredths / 100 % 60), (int)(hundredths % 100));
	return buf_str(&quantity);
}

const char *as_hertz(uint64_t hz)
{
	text_hertz(fresh(), hz);
	return buf_str(&quantity);
}

const char *as_bytes(uint64_t used, uint64_t total)
{
	text_bytes_of(fresh(), used, total);
	return buf_str(&quantity);
}
