// SPDX-License-Identifier: MIT
/* One text as the value of each kind of option. */
#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "check.h"
#include "cmd/stat/feed.h"
#include "cmd/stat/report.h"
#include "cmd/wait/condition.h"

/* A value that is taken is libc's reading of its digits, times what 1 of its unit is. */
static void check_number(int (*parse)(const char *text, uint64_t *value), const char *text)
{
	size_t digits = strspn(text, "0123456789.");
	struct buf part = {};
	uint64_t value, unit;
	int err;

	if (parse(text, &value))
		return;
	buf_printf(&part, "1%s", text + digits);
	err = parse(buf_str(&part), &unit);
	assert(digits && !err);
	part.len = 0;
	buf_add(&part, text, digits);
	assert(fabsl(strtold(buf_str(&part), NULL) * unit - value) <= 1);
	/* It can be added to the clock. */
	assert(value < INT64_MAX);
	buf_free(&part);
}

static void check_percent(const char *text)
{
	double percent;

	if (parse_percent(text, &percent))
		return;
	check_load(percent);
	assert(fabs(percent - strtod(text, NULL)) <= 0.000001);
}

static void check_memory(const char *text, const struct device *dev,
			 const struct drmtelem_sample *sample)
{
	struct condition condition = { .kind = strlen(text) % 2 ? USED_ABOVE : FREE_ABOVE };
	const struct facts facts = { .sample = sample };

	if (condition_parse_memory(&condition, text))
		return;
	assert(*condition.region && strstr(text, condition.region) == text);
	check_load(condition.percent);
	if (condition_check(&condition, dev, sample))
		assert(!condition_holds(&condition, &facts));
	else if (condition_holds(&condition, &facts) && isnan(condition.percent))
		assert(condition.bytes < 4096);
}

static void check_stat_fields(const char *text, struct device *dev,
			      const struct drmtelem_sample *sample)
{
	static const char *const inputs[] = { "a", "b", "c" };
	size_t len = strlen(text);
	struct output_style style = { .format = len % 3, .fields = text };
	struct report report;

	if (!report_init(&report, &style, inputs, len / 3 % 3 + 1)) {
		struct summary *summary = summary_of(dev);
		struct match match = { { summary, summary, summary } };

		feed_event(summary, &(struct event){ .sample = sample });
		summary_finish(summary);
		report_print(&report, &match, 1);
		assert(report.out.text.len);
		check_text(&report.out.text, style.format);
		summary_free(summary);
	}
	output_free(&report.out);
}

static void check_device(const char *text, struct device *dev)
{
	const struct selector selector = { &text, 1 };
	struct buf message = {};
	bool matches;

	/* A path is the kernel's to parse. */
	if (strchr(text, '/'))
		return;
	matches = selector_matches(&selector, dev);
	assert(matches == !selector_check(&selector, &dev, 1));
	text_terminal(&message, failure());
	buf_putc(&message, '\n');
	check_text(&message, FORMAT_TABLE);
	buf_free(&message);
}

int fuzz_one(const uint8_t *data, size_t size)
{
	struct dt_part engine = { .name = "render", .capacity = 1 };
	struct dt_part regions[] = {
		{ "vram", .used_bytes = 1024, .total_bytes = 4096 },
		{ "memory", .used_bytes = 1024, .total_bytes = UNKNOWN },
	};
	const struct drmtelem_sample sample = {
		.engines = { &engine, 1, 1 }, .regions = { regions, 2, 2 },
	};
	struct device dev = { .name = (char *)"card0", .render_minor = 128 };
	char *text = strndup((const char *)data, size);

	check_number(parse_duration, text);
	check_number(parse_size, text);
	check_number(parse_count, text);
	check_percent(text);
	check_memory(text, &dev, &sample);
	check_row(sample_fields, text, row_of_sample(&dev, &sample));
	check_stat_fields(text, &dev, &sample);
	check_device(text, &dev);
	free(text);
	return 0;
}
