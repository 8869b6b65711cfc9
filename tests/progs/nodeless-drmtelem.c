// SPDX-License-Identifier: MIT
/*
 * With the objects of drmtelem, this makes a drmtelem that takes a file with the sticky bit
 * for a DRM node, whose minor is the file's size. Only real root could make a true node.
 *
 * Where cpu_time_ns() is wrapped too, CPU time is made up, and nothing costs any but this: a look
 * at a descriptor costs $MOCK_LOOK_MS, and a reader's batch costs the reader $MOCK_BATCH_MS.
 */
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "model/selector.h"

/* For the linker's --wrap. */
int fake_statx(int dir, const char *path, int flags, unsigned int mask, struct statx *node)
	__asm__("__wrap_statx");
int real_statx(int dir, const char *path, int flags, unsigned int mask, struct statx *node)
	__asm__("__real_statx");
typeof(cpu_time_ns) fake_cpu_time __asm__("__wrap_cpu_time_ns");

static uint64_t cpu_ns;
static pid_t program;

static void __attribute__((constructor)) note_program(void)
{
	program = getpid();
}

static uint64_t cost_ns(const char *variable)
{
	return strtoull(getenv(variable) ?: "0", NULL, 10) * NS_PER_MS;
}

/* A reader asks once for each batch. */
uint64_t fake_cpu_time(void)
{
	static uint64_t reader_ns;

	if (getpid() == program)
		return cpu_ns;
	reader_ns += cost_ns("MOCK_BATCH_MS");
	return reader_ns;
}

int fake_statx(int dir, const char *path, int flags, unsigned int mask, struct statx *node)
{
	int ret = real_statx(dir, path, flags, mask | STATX_MODE | STATX_SIZE, node);

	cpu_ns += cost_ns("MOCK_LOOK_MS");
	if (!ret && S_ISREG(node->stx_mode) && node->stx_mode & S_ISVTX) {
		node->stx_mode = S_IFCHR;
		node->stx_rdev_major = DRM_MAJOR;
		node->stx_rdev_minor = node->stx_size;
	}
	return ret;
}
