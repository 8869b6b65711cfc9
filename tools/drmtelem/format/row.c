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

/* The address of the value, or NULL if the row lacks the body or part that holds it. */
static const void *locate(const struct row *row, const struct path *path)
{
	enum holder holder = path->field->holder;
	const void *base;

	if (holder == IN_TYPE)
		return &row->type;
	if (holder == IN_DEVICE)
		base = row->device;
	else if (holder == IN_BODY)
		base = row->body;
	else
		base = dt_parts_find(&row->parts[holder], path->part);
	return base ? (const char *)base + path->field->offset : NULL;
}

static double real_in(const struct row *row, const struct path *path)
{
	const void *at = locate(row, path);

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

struct value row_value(const struct row *row, const struct path *path)
{
	struct value value = { .unit = path->field->unit, .number = UNKNOWN };
	const void *at;

	if (value.unit >= UNIT_PERCENT || path->side == SIDE_DIFFERENCE) {
		static const double scales[] = { 1, 10, 100, 1000 };
		double real = row_real(row, path);
		double size = fabs(real) * scales[unit_decimals(value.unit)] + 0.5;

		if (!isnan(real))
			value.number = size < 0x1p64 ? (uint64_t)size : UNKNOWN - 1;
		if ((path->side == SIDE_DIFFERENCE || real < 0) && size >= 1)
			value.sign = real < 0 ? -1 : 1;
		return value;
	}

	at = locate(path->side == SIDE_SECOND ? row->second : row, path);
	if (at && value.unit > UNIT_BUSY_SOURCE)
		value.number = *(const uint64_t *)at;
	else if (at && value.unit == UNIT_BUSY_SOURCE)
		value.text = drmtelem_busy_source_name(*(const uint64_t *)at);
	else if (at)
		value.text = *(const char *const *)at;
	if (value.text)
		value.number = 1;
	return value;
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
