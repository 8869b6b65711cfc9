// SPDX-License-Identifier: MIT
/*
 * read-sensors NAME BUS-ID DRIVER gpu|display|loadless: call sensors_read() with made-up samples.
 *
 * Each line of stdin is a sample: "LOAD WINDOW-MS AGE-MS SUSPENDED". For each, this prints
 * "CELSIUS WATTS". A "display" has no render node, and a "loadless" device reports no load.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "sensors/gpu.h"

static void release_nothing(struct source *src)
{
}

static void parse(struct drmtelem_sample *sample, char *line)
{
	sample->load_percent = strtod(line, &line);
	sample->window_ns = strtoull(line, &line, 10) * NS_PER_MS;
	sample->time_ns = wallclock_now() - strtoull(line, &line, 10) * NS_PER_MS;
	sample->suspended = strtoull(line, &line, 10);
	sample->slept = sample->suspended && !sample->load_percent;
}

int main(int argc, char **argv)
{
	const struct selector all = {};
	struct source *src;
	struct device *dev;
	char line[80];

	if (argc != 5)
		return EXIT_FAILURE;
	src = xzalloc(sizeof(*src));
	*src = (struct source){ .release = release_nothing, .selector = &all };
	dev = source_add_device(src, argv[1], argv[2], argv[3]);
	if (!strncmp(dev->name, "accel", strlen("accel")))
		dev->accel_minor = 0;
	else if (strcmp(argv[4], "display") != 0)
		dev->render_minor = 128;
	dev->answered = source_select(src, dev);
	dev->answer.reports_load = strcmp(argv[4], "loadless") != 0;

	while (fgets(line, sizeof(line), stdin)) {
		parse(&dev->answer, line);
		sensors_read_answers(src);
		printf("%g %g\n", dev->temperature_celsius, dev->power_watts);
		fflush(stdout);
	}
	source_close(src, NULL);
	return EXIT_SUCCESS;
}
