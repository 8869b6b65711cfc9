// SPDX-License-Identifier: MIT
/*
 * mock-clients STEP...: make a monitor's calls for a device of the mock kernel. The steps:
 *
 * FILE			drmtelem_client_read() of that file; prints the load and main region
 * end			drmtelem_client_end_round()
 * span, measure	drmtelem_query_span(), drmtelem_measure(); prints seq, window and resets
 * all			drmtelem_measure_all()
 * as=SCENARIO		changes the mock's scenario; as the first step, also for the scan
 */
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <drmtelem.h>

#include "../mock/kernel.h"

static void print_client(struct drmtelem_device *dev, const char *path)
{
	const struct drmtelem_sample *sample;
	int fd = open(path, O_RDONLY), err = drmtelem_client_read(dev, fd, &sample);
	size_t region;

	if (fd >= 0)
		close(fd);
	if (err) {
		puts(strerrorname_np(-err));
		return;
	}
	region = drmtelem_main_region(sample);
	printf("%.0f %s %jd\n", drmtelem_sample_load(sample),
	       drmtelem_region_name(sample, region) ?: "-",
	       (intmax_t)drmtelem_region_get(sample, region, DRMTELEM_REGION_USED_BYTES));
}

static int print_sample(struct drmtelem_device *dev, typeof(drmtelem_measure) *get)
{
	const struct drmtelem_sample *sample;
	int err = get(dev, &sample);

	if (!err)
		printf("%ju %ju %jd\n", (uintmax_t)drmtelem_sample_get(sample, DRMTELEM_SAMPLE_SEQ),
		       (uintmax_t)drmtelem_sample_get(sample, DRMTELEM_SAMPLE_WINDOW_NS),
		       (intmax_t)drmtelem_sample_get(sample, DRMTELEM_SAMPLE_RESETS));
	return err;
}

static const char *scenario_in(const char *step)
{
	return step && !strncmp(step, "as=", strlen("as=")) ? step + strlen("as=") : NULL;
}

static int take_step(struct drmtelem *ctx, const char *step)
{
	struct drmtelem_device *dev = drmtelem_device_at(ctx, 0);

	if (!strcmp(step, "span"))
		return print_sample(dev, drmtelem_query_span);
	if (!strcmp(step, "measure"))
		return print_sample(dev, drmtelem_measure);
	if (!strcmp(step, "all"))
		return drmtelem_measure_all(ctx);

	if (!strcmp(step, "end"))
		drmtelem_client_end_round(dev);
	else if (scenario_in(step))
		mock_scenario = scenario_in(step);
	else
		print_client(dev, step);
	return 0;
}

int main(int argc, char **argv)
{
	struct drmtelem *ctx = drmtelem_new();
	int err;

	mock_scenario = scenario_in(argv[1]) ?: "full";
	err = drmtelem_scan(ctx);
	for (int i = 1; !err && i < argc; i++)
		err = take_step(ctx, argv[i]);
	drmtelem_free(ctx);
	return !!err;
}
