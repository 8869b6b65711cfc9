// SPDX-License-Identifier: MIT
#include <math.h>
#include <time.h>

#include "base/units.h"
#include "lib/parse.h"

int parse_duration(const char *text, uint64_t *ns)
{
	static const struct dt_suffix units[] = {
		{ "ns", 1 }, { "us", 1000 }, { "ms", NS_PER_MS }, { "s", NS_PER_S },
		{ "", NS_PER_S }, { "m", 60 * NS_PER_S }, { "min", 60 * NS_PER_S },
		{ "h", 3600 * NS_PER_S }, { "d", 86400 * NS_PER_S }, {}
	};

	return dt_parse_scaled(text, units, ns);
}

int parse_size(const char *text, uint64_t *bytes)
{
	static const struct dt_suffix units[] = {
		{ "", 1 }, { "B", 1 },
		{ "K", 1ULL << 10 }, { "KiB", 1ULL << 10 }, { "KB", 1000ULL },
		{ "M", 1ULL << 20 }, { "MiB", 1ULL << 20 }, { "MB", 1000000ULL },
		{ "G", 1ULL << 30 }, { "GiB", 1ULL << 30 }, { "GB", 1000000000ULL },
		{ "T", 1ULL << 40 }, { "TiB", 1ULL << 40 }, { "TB", 1000000000000ULL },
		{}
	};

	return dt_parse_scaled(text, units, bytes);
}

int parse_percent(const char *text, double *percent)
{
	static const struct dt_suffix units[] = { { "", 1000000 }, { "%", 1000000 }, {} };
	uint64_t millionths;

	if (dt_parse_scaled(text, units, &millionths) || millionths > 100000000)
		return -1;
	*percent = (double)millionths / 1e6;
	return 0;
}

int parse_count(const char *text, uint64_t *count)
{
	return dt_parse_count(text, count);
}

static void add_scaled(struct buf *buf, uint64_t value, uint64_t unit, unsigned int decimals,
		       const char *suffix)
{
	double scaled = (double)value / (double)unit;

	if (value == UNKNOWN) {
		buf_putc(buf, '-');
		return;
	}
	for (unsigned int i = 0; i < decimals; i++)
		scaled *= 10;
	buf_fixed(buf, (uint64_t)(scaled + 0.5), decimals);
	buf_puts(buf, suffix);
}

void text_bytes(struct buf *buf, uint64_t bytes)
{
	static const char *const units[] = { "B", "KiB", "MiB", "GiB", "TiB", "PiB" };
	size_t i = 0;

	while (i + 1 < ARRAY_SIZE(units) && bytes >> (10 * (i + 1)))
		i++;
	add_scaled(buf, bytes, UINT64_C(1) << (10 * i), i ? 1 : 0, units[i]);
}

void text_bytes_of(struct buf *buf, uint64_t used, uint64_t total)
{
	text_bytes(buf, used);
	if (total != UNKNOWN) {
		buf_putc(buf, '/');
		text_bytes(buf, total);
	}
}

void text_hertz(struct buf *buf, uint64_t hz)
{
	add_scaled(buf, hz, 1000000, hz && hz < 10000000 ? 3 : 0, "MHz");
}

void text_duration(struct buf *buf, uint64_t ns)
{
	if (ns < NS_PER_S)
		add_scaled(buf, ns, NS_PER_MS, 1, "ms");
	else
		add_scaled(buf, ns, NS_PER_S, 2, "s");
}

void text_percent(struct buf *buf, double percent)
{
	if (isnan(percent)) {
		buf_putc(buf, '-');
		return;
	}
	buf_fixed(buf, (uint64_t)(percent * 10 + 0.5), 1);
	buf_putc(buf, '%');
}

void text_time(struct buf *buf, uint64_t ns)
{
	static __thread char date[32];
	static __thread time_t date_of = -1;
	time_t minute = (time_t)(ns / (60 * NS_PER_S) * 60);
	uint64_t ms = ns / NS_PER_MS % 60000;
	struct tm tm;

	if (minute != date_of && gmtime_r(&minute, &tm)) {
		strftime(date, sizeof(date), "%Y-%m-%dT%H:%M:", &tm);
		date_of = minute;
	}
	buf_puts(buf, date);
	if (ms < 10000)
		buf_putc(buf, '0');
	buf_fixed(buf, ms, 3);
	buf_putc(buf, 'Z');
}
