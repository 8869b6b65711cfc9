// SPDX-License-Identifier: MIT
/* A recording, through to the report of "stat", and written out and read again. */
#include <math.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/error.h"
#include "check.h"
#include "cmd/stat/cpu.h"
#include "cmd/stat/feed.h"
#include "cmd/stat/report.h"
#include "format/event.h"

/* The input has a "lost" line, even one with a count of 0: the mean covers unseen windows. */
static bool had_loss;

static struct source *open_text(const void *text, size_t len)
{
	static const struct selector all;
	static char path[32];
	static int fd = -1;

	if (fd < 0) {
		fd = memfd_create("recording", 0);
		snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	}
	if (ftruncate(fd, 0) || pwrite(fd, text, len, 0) != (ssize_t)len)
		die("cannot write a recording to memory");
	return source_recording(path, &all);
}

static void check_summary(struct summary *summary)
{
	const struct saturation *saturation = &summary->saturation;
	const struct clocks *clocks = &summary->clocks;

	summary_finish(summary);
	check_load(summary->load_mean);
	check_load(summary->load_peak);
	check_load(summary->load_p95);
	assert(!(summary->load_p95 > summary->load_peak));
	assert(isnan(summary->load_p95) == isnan(summary->load_peak));
	if (!had_loss)
		assert(isnan(summary->load_mean) ? isnan(summary->load_peak) :
						   summary->load_mean <= summary->load_peak);
	assert(summary->duration_ns != UNKNOWN && summary->lost != UNKNOWN);
	assert(summary->suspended_ns <= summary->duration_ns);
	assert(summary->busy_ns == UNKNOWN || summary->busy_ns <= summary->duration_ns);
	assert(summary->throttled_ns == UNKNOWN || summary->throttled_ns <= summary->duration_ns);
	assert(saturation->longest_ns <= saturation->total_ns);
	assert(saturation->total_ns == UNKNOWN || saturation->total_ns <= summary->duration_ns);
	for (size_t i = 0; i < clocks->count; i++) {
		assert(clocks->at[i].time_ns <= summary->duration_ns);
		assert(!i || clocks->at[i - 1].hz < clocks->at[i].hz);
	}
}

/* Each device alone, or beside the next ones. The input's length chooses the options. */
static void check_report(struct source *src, size_t len)
{
	static const char *const inputs[] = { "a", "b", "c" };
	struct output_style style = { .format = len % 3 };
	size_t n_inputs = len / 3 % 3 + 1;
	struct report report;
	struct device *dev;

	style.fields = len % 5 ? NULL : "driver,busy_ns,frequencies,engines,regions.vram";
	for (size_t i = 0; (dev = source_device(src, i)); i++)
		check_summary(summary_of(dev));
	for (size_t i = 0; source_device(src, i); i++) {
		struct match match = {};

		for (size_t n = 0; n < n_inputs && (dev = source_device(src, i + n)); n++)
			match.of[n] = summary_of(dev);
		report_init(&report, &style, inputs, n_inputs);
		report_print(&report, &match, 1);
		check_text(&report.out.text, style.format);
		output_free(&report.out);
	}
}

/* The input's length chooses --from and --to too. */
static struct range choose_range(size_t len)
{
	static const char *const bounds[] = { NULL, NULL, NULL, "1ns", "70ms", "start", "end" };
	const char *from = bounds[len % 7], *to = bounds[len / 7 % 7];
	struct range range = {};

	if (from)
		bound_parse(&range.from, from);
	if (to)
		bound_parse(&range.to, to);
	return range;
}

/* What "watch --json" would print of the events. Returns whether all was read. */
static bool replay(const void *text, size_t len, struct output *out, bool deep)
{
	struct source *src = open_text(text, len);
	struct range range = choose_range(len);
	struct cpu_loads cpu = {};
	enum source_status status;
	struct event event;

	output_init(out, &(struct output_style){ .format = FORMAT_JSON }, sample_fields, NULL, 0);
	while ((status = source_next(src, NEVER, &event)) == SOURCE_EVENT) {
		output_event(out, &event);
		if (!deep)
			continue;
		if (event.sample) {
			check_sample(event.sample);
			check_row(sample_fields, NULL, row_of_sample(event.device, event.sample));
		}
		assert(event.start_ns <= event.end_ns);
		had_loss |= event.type == EVENT_LOST;
		range_feed(&range, &event);
		if (event.type == EVENT_CPU)
			cpu_loads_add(&cpu, event.context, &range, event.end_ns);
		if (event.context)
			continue;
		summary_of(event.device)->range = &range;
		if (feed_event(summary_of(event.device), &event))
			break;
	}
	assert(status != SOURCE_ERROR || strstr(failure(), "/proc/self/fd/") == failure());

	if (deep) {
		range_check(&range, "-");
		assert(!(mean_value(&cpu.busiest) > 100.001));
		check_report(src, len);
	}
	source_close(src, summary_free);
	return status == SOURCE_END;
}

/* A change of bytes seldom leaves JSON, so most changes put one value in the place of another. */
size_t fuzz_mutate(uint8_t *data, size_t size, size_t room, unsigned int seed)
{
	static const char *const values[] = {
		"null", "true", "0", "1", "2", "25000000", "4294967296", "9223372036854775808",
		"18446744073709551614", "1e19", "\"\"", "\"lost\"", "\"removed\"", "\"sample\"",
		"\"cpu\"", "\"client\"", "\"mark\"", "\"start\"", "\"end\"",
		"\"-\\\"\\u001b,\"", "\"9999-12-31T23:59:60.999Z\"",
	};
	const char *value = values[seed / 4 % ARRAY_SIZE(values)];
	size_t from = size ? seed / 256 % size : 0, to, len = strlen(value);

	while (from < size && (from < 2 || memcmp(data + from - 2, "\":", 2) != 0))
		from++;
	for (to = from; to < size && !strchr(",{}", data[to]);)
		to++;
	if (seed % 4 == 0 || from == to || size - (to - from) + len > room)
		return mutate_bytes(data, size, room);
	memmove(data + from + len, data + to, size - to);
	mempcpy(data + from, value, len);
	return size - (to - from) + len;
}

int fuzz_one(const uint8_t *data, size_t size)
{
	struct output once, twice;

	had_loss = false;
	replay(data, size, &once, true);
	check_text(&once.text, FORMAT_JSON);

	/* Mending a name that is not UTF-8 may make it too long, or the same as another. */
	if (!strstr(buf_str(&once.text), "\xef\xbf\xbd")) {
		bool whole = replay(once.text.data, once.text.len, &twice, false);

		assert(whole == !!strstr(buf_str(&once.text), "{\"type\":\"sample\""));
		assert(!strcmp(buf_str(&once.text), buf_str(&twice.text)));
		output_free(&twice);
	}
	output_free(&once);
	return 0;
}
