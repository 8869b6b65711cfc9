// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "base/text.h"
#include "format/metrics.h"
#include "format/row.h"
#include "model/source.h"
#include "sensors/gpu.h"
#include "sensors/model.h"

/* A scrape starts with device_info and ends with model_info. The rest are in sample_fields[]. */
static const struct field device_info = {
	.metric = "drm_device_info",
	.label = "Names of the device; always 1.",
};

static const struct field model_info =
	DEVICE_FIELD(model, UNIT_TEXT, .metric = "drm_model_info",
		     .label = "Product name of the device; always 1.");

static void add_label(struct buf *out, const char *name, const char *value)
{
	buf_printf(out, ",%s=", name);
	text_label(out, value);
}

/* A field of text becomes a label, and its value is 1. */
static void add_series(struct buf *out, const struct row *row, const struct path *path)
{
	const struct field *field = path->field;
	struct value value = row_value(row, path);

	if (value.number == UNKNOWN)
		return;
	buf_printf(out, "%s{bus_id=", field->metric);
	text_label(out, row->device->priv);
	if (field == &device_info) {
		add_label(out, "card", row->device->name);
		add_label(out, "driver", row->device->driver ?: "");
	} else if (*path->part) {
		add_label(out, field->holder == IN_ENGINE ? "engine" : "region", path->part);
	} else if (value.text) {
		add_label(out, field->name, value.text);
	}
	buf_puts(out, "} ");
	buf_puts(out, value.sign < 0 ? "-" : "");
	buf_fixed(out, value.number,
		  value.unit == UNIT_NS ? NS_DECIMALS : unit_decimals(value.unit));
	buf_putc(out, '\n');
}

void metrics_head(struct buf *out, const char *metric, const char *help)
{
	buf_printf(out, "# HELP %s %s\n# TYPE %s %s\n", metric, help, metric,
		   strcmp(strrchr(metric, '_'), "_total") != 0 ? "gauge" : "counter");
}

static void add_metric(struct buf *out, const struct field *field, const struct source *src)
{
	size_t before = out->len, after_head;
	struct path path = { .field = field };
	const struct device *dev;

	metrics_head(out, field->metric, field->label);
	after_head = out->len;
	for (size_t d = 0; (dev = source_device(src, d)); d++) {
		struct row row = row_of_sample(dev, &dev->answer);
		const struct dt_parts *parts = &row.parts[field->holder];

		if (dev->answered && !group_names[field->holder])
			add_series(out, &row, &path);
		for (size_t i = 0; dev->answered && i < parts->count; i++) {
			memcpy(path.part, parts->at[i].name, DT_NAME_SIZE);
			add_series(out, &row, &path);
		}
	}
	if (out->len == after_head)
		out->len = before;
}

/* Two devices may share a parent, but one repeated series spoils a whole scrape. */
void metrics_bus_id(struct buf *out, const struct source *src, const struct device *dev)
{
	const char *id = dev->bus_id ?: dev->name;
	const struct device *other;

	buf_puts(out, id);
	for (size_t i = 0; (other = source_device(src, i)); i++) {
		if (other->present && !strcmp(other->bus_id ?: other->name, id) &&
		    strverscmp(other->name, dev->name) < 0) {
			buf_printf(out, "/%s", dev->name);
			break;
		}
	}
}

/* Put the value of its bus_id label in each device's @priv. */
static void name_devices(const struct source *src)
{
	struct device *dev;

	for (size_t d = 0; (dev = source_device(src, d)); d++) {
		struct buf id = {};

		metrics_bus_id(&id, src, dev);
		dev->priv = (char *)buf_str(&id);
	}
}

static const struct field *metric_at(unsigned int rank)
{
	for (const struct field *field = sample_fields; rank && field->name; field++)
		if (field->rank == rank)
			return field;
	return rank ? NULL : &device_info;
}

/* Such a sleep has no clock, so the scrape waits for that of the work: but never for long. */
static bool is_between_frames(const struct device *dev)
{
	return dev->answered && dev->answer.slept && dev->answer.busy_cycles != UNKNOWN &&
	       dev->answer.window_ns < DT_LONG_PERIODS * device_period(dev) &&
	       device_period(dev) <= NS_PER_S / 4;
}

int metrics_collect(struct buf *out, const struct selector *selector, bool may_be_gone)
{
	struct live_options live = { .selector = selector, .may_match_nothing = may_be_gone };
	struct source *src = source_live(&live);
	const struct field *field;
	int err;

	if (!src)
		return -1;
	err = source_query_all(src) ?: source_measure(src, is_between_frames);
	if (!err) {
		sensors_read_answers(src);
		sensors_models(src);
		name_devices(src);
		for (unsigned int rank = 0; (field = metric_at(rank)); rank++)
			add_metric(out, field, src);
		add_metric(out, &model_info, src);
	}
	source_close(src, free);
	return err;
}
