// SPDX-License-Identifier: MIT
/*
 * With the objects of drmtelem, this makes a drmtelem that takes a file with the sticky bit
 * for a DRM node, whose minor is the file's size. Only real root could make a true node.
 */
#include <sys/stat.h>

#include "model/selector.h"

/* For the linker's --wrap. */
int fake_statx(int dir, const char *path, int flags, unsigned int mask, struct statx *node)
	__asm__("__wrap_statx");
int real_statx(int dir, const char *path, int flags, unsigned int mask, struct statx *node)
	__asm__("__real_statx");

int fake_statx(int dir, const char *path, int flags, unsigned int mask, struct statx *node)
{
	int ret = real_statx(dir, path, flags, mask | STATX_MODE | STATX_SIZE, node);

	if (!ret && S_ISREG(node->stx_mode) && node->stx_mode & S_ISVTX) {
		node->stx_mode = S_IFCHR;
		node->stx_rdev_major = DRM_MAJOR;
		node->stx_rdev_minor = node->stx_size;
	}
	return ret;
}
