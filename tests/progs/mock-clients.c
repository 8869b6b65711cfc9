// SPDX-License-Identifier: MIT
/*
 * mock-clients STEP...: call drmtelem_client_read() for a device of the mock kernel. A STEP is
 * a file to read as fdinfo, or "end" to end the round. Prints a line for each file.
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

int main(int argc, char **argv)
{
	struct drmtelem *ctx = drmtelem_new();
	int err;

	mock_scenario = "full";
	err = drmtelem_scan(ctx);
	for (int i = 1; !err && i < argc; i++) {
		if (!strcmp(argv[i], "end"))
			drmtelem_client_end_round(drmtelem_device_at(ctx, 0));
		else
			print_client(drmtelem_device_at(ctx, 0), argv[i]);
	}
	drmtelem_free(ctx);
	return !!err;
}
