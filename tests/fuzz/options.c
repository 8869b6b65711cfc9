// SPDX-License-Identifier: MIT
/* One text as the value of each kind of option. */
#include <math.h>
#include <stdlib.h>

#include "base/text.h"
#include "check.h"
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

static void check_memory(const char *text, const struct device *dev, const struct sample *sample)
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

static void check_fields(enum line line, const char *text, const struct device *dev,
			 const struct sample *sample)
{
	struct columns columns = {};

	if (!columns_parse(&columns, line, text)) {
		assert(columns.count);
		check_row(line, text, dev, sample);
	}
	free(columns.at);
}

static void check_stat_fields(const char *text, struct device *dev, const struct sample *sample)
{
	size_t len = strlen(text);
	struct report report = { .format = len % 3, .compare = len % 2, .paths = text };

	if (!report_init(&report)) {
		struct summary *summary = summary_of(dev);

		summary_take(summary, &(struct event){ .sample = sample });
		report_add(&report, summary, report.compare ? summary : NULL);
		report_end(&report);
		assert(report.text.len);
		check_text(&report.text, report.format);
		summary_free(summary);
	}
	report_free(&report);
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
	struct engine engine = { .name = "render", .capacity = 1 };
	struct region regions[] = { { "vram", 1024, 4096 }, { "memory", 1024, UNKNOWN } };
	const struct sample sample = {
		.engines = &engine, .n_engines = 1, .regions = regions, .n_regions = 2,
	};
	struct device dev = { .name = (char *)"card0", .render_minor = 128 };
	char *text = strndup((const char *)data, size);

	check_number(parse_duration, text);
	check_number(parse_size, text);
	check_number(parse_count, text);
	check_percent(text);
	check_memory(text, &dev, &sample);
	for (enum line line = LINE_SAMPLE; line <= LINE_CLIENT; line <<= 1)
		check_fields(line, text, &dev, &sample);
	check_stat_fields(text, &dev, &sample);
	check_device(text, &dev);
	free(text);
	return 0;
}
