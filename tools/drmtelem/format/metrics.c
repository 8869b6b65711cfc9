// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "base/text.h"
#include "format/field.h"
#include "format/metrics.h"
#include "model/source.h"

#define SECONDS 9

struct metric {
	const char *name, *type, *help;
	enum scope scope;
	const char *field;		/* one of text becomes a label, and the value is 1 */
	unsigned int decimals;
};

/* These names and their labels are for ever. */
static const struct metric metrics[] = {
	{ "drm_device_info", "gauge", "Names of the device; always 1.", SCOPE_ROW, NULL, 0 },
	{ "drm_load_info", "gauge", "How busy time is measured; always 1.",
	  SCOPE_SAMPLE, "busy_source", 0 },
	{ "drm_busy_seconds_total", "counter", "Time that the device has been busy.",
	  SCOPE_SAMPLE, "busy_ns", SECONDS },
	{ "drm_busy_cycles_total", "counter", "Clock cycles that the device has been busy for.",
	  SCOPE_SAMPLE, "busy_cycles", 0 },
	{ "drm_unseen_seconds_total", "counter", "Time with work that the busy times leave out.",
	  SCOPE_SAMPLE, "unseen_ns", SECONDS },
	{ "drm_engine_busy_seconds_total", "counter",
	  "Time that an engine has been busy, summed over its capacity.",
	  SCOPE_ENGINE, "busy_ns", SECONDS },
	{ "drm_engine_capacity", "gauge", "Number of identical units in an engine.",
	  SCOPE_ENGINE, "capacity", 0 },
	{ "drm_frequency_hertz", "gauge", "Frequency of the main clock; absent while unknown.",
	  SCOPE_SAMPLE, "freq_hz", 0 },
	{ "drm_frequency_limit_hertz", "gauge", "Highest frequency allowed at present.",
	  SCOPE_SAMPLE, "freq_limit_hz", 0 },
	{ "drm_frequency_max_hertz", "gauge", "Highest frequency of the hardware.",
	  SCOPE_DEVICE, "freq_max_hz", 0 },
	{ "drm_suspended", "gauge", "1 while the device is suspended, else 0.",
	  SCOPE_SAMPLE, "suspended", 0 },
	{ "drm_suspended_seconds_total", "counter", "Time that the device has been suspended.",
	  SCOPE_SAMPLE, "suspended_ns", SECONDS },
	{ "drm_resets_total", "counter", "Times that the device has been reset.",
	  SCOPE_SAMPLE, "resets", 0 },
	{ "drm_memory_used_bytes", "gauge", "Bytes in use in a region; regions may overlap.",
	  SCOPE_REGION, "used_bytes", 0 },
	{ "drm_memory_size_bytes", "gauge", "Size of a region.",
	  SCOPE_REGION, "total_bytes", 0 },
};

struct scraped {
	const struct device *dev;
	struct sample sample;
	struct buf id;
};

struct scrape {
	struct scraped *at;
	size_t count;
};

static void add_label(struct buf *out, const char *name, const char *value)
{
	buf_printf(out, ",%s=", name);
	text_label(out, value);
}

static void add_series(struct buf *out, const struct metric *metric, struct scraped *scraped,
		       const char *part)
{
	struct row row = { .device = scraped->dev, .sample = &scraped->sample };
	const struct field *field = metric->field ? field_find(metric->scope, metric->field) : NULL;
	const char *text = NULL;
	uint64_t value = 1;

	if (field && field->kind == KIND_TEXT) {
		text = field_text(field, &row);
		value = text ? 1 : UNKNOWN;
	} else if (field) {
		value = field_number(field, part, &row);
	}
	if (value == UNKNOWN)
		return;

	buf_printf(out, "%s{bus_id=", metric->name);
	text_label(out, buf_str(&scraped->id));
	if (part)
		add_label(out, metric->scope == SCOPE_ENGINE ? "engine" : "region", part);
	if (text)
		add_label(out, field->name, text);
	if (!field) {
		add_label(out, "card", scraped->dev->name);
		add_label(out, "driver", scraped->dev->driver ?: "");
	}
	buf_puts(out, "} ");
	buf_fixed(out, value, metric->decimals);
	buf_putc(out, '\n');
}

static void add_metric(struct buf *out, const struct metric *metric, const struct scrape *scrape)
{
	size_t before = out->len, after_head;

	buf_printf(out, "# HELP %s %s\n# TYPE %s %s\n", metric->name, metric->help, metric->name,
		   metric->type);
	after_head = out->len;
	for (size_t d = 0; d < scrape->count; d++) {
		struct scraped *scraped = &scrape->at[d];
		const char *part;

		if (!scope_group(metric->scope)) {
			add_series(out, metric, scraped, NULL);
			continue;
		}
		for (size_t i = 0; (part = scope_part(metric->scope, &scraped->sample, i)); i++)
			add_series(out, metric, scraped, part);
	}
	if (out->len == after_head)
		out->len = before;
}

static void add_device(struct scrape *scrape, const struct device *dev, const struct sample *sample)
{
	struct scraped added = { .dev = dev };

	sample_copy(&added.sample, sample);
	buf_puts(&added.id, dev->bus_id ?: dev->name);
	/* Two devices may share a parent, but one repeated series spoils a whole scrape. */
	for (size_t i = 0; i < scrape->count; i++)
		if (!strcmp(buf_str(&scrape->at[i].id), buf_str(&added.id)))
			buf_printf(&added.id, "/%s", dev->name);
	scrape->at = xreallocarray(scrape->at, scrape->count + 1, sizeof(added));
	scrape->at[scrape->count++] = added;
}

int metrics_collect(struct buf *out, const struct selector *selector, bool may_be_gone)
{
	struct live_options options = {
		.mode = LIVE_SNAPSHOT,
		.selector = selector,
		.may_match_nothing = may_be_gone,
	};
	struct source *src = source_live(&options);
	const struct sample *sample;
	struct scrape scrape = {};
	struct device *dev;
	int ret = 0;

	if (!src)
		return -1;
	for (size_t i = 0; ret >= 0 && (dev = source_device(src, i)); i++) {
		ret = source_query(src, dev, &sample);
		if (ret > 0)
			add_device(&scrape, dev, sample);
	}
	for (size_t i = 0; ret >= 0 && i < ARRAY_SIZE(metrics); i++)
		add_metric(out, &metrics[i], &scrape);

	for (size_t i = 0; i < scrape.count; i++) {
		sample_free(&scrape.at[i].sample);
		buf_free(&scrape.at[i].id);
	}
	free(scrape.at);
	source_close(src);
	return ret < 0 ? -1 : 0;
}
