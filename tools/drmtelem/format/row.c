// SPDX-License-Identifier: MIT
#include <math.h>
#include <time.h>

#include "base/text.h"
#include "base/units.h"
#include "format/row.h"

const char *const side_names[SIDES] = { NULL, "first", "second", "difference" };

struct row row_of_sample(const struct device *dev, const struct drmtelem_sample *sample)
{
	return (struct row){
		.type = "sample",
		.device = dev,
		.body = sample,
		.parts = { [IN_ENGINE] = sample->engines, [IN_REGION] = sample->regions },
	};
}

const void *row_locate(const struct row *row, const struct path *path)
{
	enum holder holder = path->field->holder;
	const void *base = group_names[holder] ? dt_parts_find(&row->parts[holder], path->part) :
						 row_holder(row, holder);

	return base ? (const char *)base + path->field->offset : NULL;
}

static double real_in(const struct row *row, const struct path *path)
{
	const void *at = row_locate(row, path);

	if (at && path->field->unit >= UNIT_PERCENT)
		return *(const double *)at;
	return at && *(const uint64_t *)at != UNKNOWN ? (double)*(const uint64_t *)at : NAN;
}

double row_real(const struct row *row, const struct path *path)
{
	if (path->side == SIDE_DIFFERENCE)
		return real_in(row->second, path) - real_in(row, path);
	return real_in(path->side == SIDE_SECOND ? row->second : row, path);
}

unsigned int unit_decimals(enum unit unit)
{
	return unit == UNIT_WATTS ? 3 : unit == UNIT_PERCENT || unit == UNIT_CELSIUS;
}

static struct value value_of_real(double real, enum unit unit, bool is_difference)
{
	static const double scales[] = { 1, 10, 100, 1000 };
	struct value value = { .unit = unit, .number = UNKNOWN };
	double size = fabs(real) * scales[unit_decimals(unit)] + 0.5;

	if (!isnan(real))
		value.number = size < 0x1p64 ? (uint64_t)size : UNKNOWN - 1;
	if ((is_difference || real < 0) && size >= 1)
		value.sign = real < 0 ? -1 : 1;
	return value;
}

struct value value_at(const void *at, enum unit unit)
{
	struct value value = { .unit = unit, .number = UNKNOWN };

	if (!at)
		return value;
	if (unit >= UNIT_PERCENT)
		return value_of_real(*(const double *)at, unit, false);

	if (unit > UNIT_BUSY_SOURCE)
		value.number = *(const uint64_t *)at;
	else if (unit == UNIT_BUSY_SOURCE)
		value.text = drmtelem_busy_source_name(*(const uint64_t *)at);
	else
		value.text = *(const char *const *)at;
	if (value.text)
		value.number = 1;
	return value;
}

struct value row_value(const struct row *row, const struct path *path)
{
	if (path->side == SIDE_DIFFERENCE)
		return value_of_real(row_real(row, path), path->field->unit, true);
	return value_at(row_locate(path->side == SIDE_SECOND ? row->second : row, path),
			path->field->unit);
}

void value_print(struct buf *buf, struct value value, enum format format)
{
	static const struct {
		const char *unknown, *quote;
		void (*text)(struct buf *buf, const char *text);
	} styles[] = {
		[FORMAT_TABLE] = { "-", "", text_terminal },
		[FORMAT_JSON] = { "null", "\"", text_json },
		[FORMAT_CSV] = { "", "", text_csv },
	};

	if (value.number == UNKNOWN) {
		buf_puts(buf, styles[format].unknown);
	} else if (value.text) {
		styles[format].text(buf, value.text);
	} else if (value.unit == UNIT_FLAG) {
		buf_puts(buf, value.number ? "true" : "false");
	} else if (value.unit == UNIT_TIME) {
		buf_puts(buf, styles[format].quote);
		text_time(buf, value.number);
		buf_puts(buf, styles[format].quote);
	} else {
		if (value.sign < 0)
			buf_putc(buf, '-');
		buf_fixed(buf, value.number, unit_decimals(value.unit));
	}
}

static void print_local_time(struct buf *buf, uint64_t ns)
{
	time_t seconds = (time_t)(ns / NS_PER_S);
	struct tm tm = {};

	localtime_r(&seconds, &tm);
	buf_printf(buf, "%02d:%02d:%02d.%03u", tm.tm_hour, tm.tm_min, tm.tm_sec,
		   (unsigned int)(ns / NS_PER_MS % 1000));
}

void value_print_rounded(struct buf *buf, struct value value)
{
	uint64_t number = value.number;

	if (value.sign)
		buf_putc(buf, value.sign < 0 ? '-' : '+');
	if (number == UNKNOWN || value.text)
		value_print(buf, value, FORMAT_TABLE);
	else if (value.unit == UNIT_FLAG)
		buf_puts(buf, number ? "yes" : "no");
	else if (value.unit == UNIT_TIME)
		print_local_time(buf, number);
	else if (value.unit == UNIT_PERCENT)
		text_percent(buf, (double)number / 10);
	else if (value.unit == UNIT_CELSIUS)
		buf_printf(buf, "%.0fC", (double)number / 10);
	else if (value.unit == UNIT_WATTS)
		buf_printf(buf, "%.1fW", (double)number / 1000);
	else if (value.unit == UNIT_NS)
		text_duration(buf, number);
	else if (value.unit == UNIT_HZ || value.unit == UNIT_MEAN_HZ)
		text_hertz(buf, number);
	else if (value.unit == UNIT_BYTES)
		text_bytes(buf, number);
	else if (value.unit == UNIT_CYCLES && number >= 1000000000)
		buf_printf(buf, "%.3fG", (double)number / 1e9);
	else if (value.unit == UNIT_CYCLES && number >= 1000000)
		buf_printf(buf, "%.1fM", (double)number / 1e6);
	else
		buf_u64(buf, number);
}
