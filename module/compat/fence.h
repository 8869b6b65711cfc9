/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Access to a dma_fence's lock, driver name and timeline name on all supported kernels. */

#ifndef COMPAT_FENCE_H
#define COMPAT_FENCE_H

#include <linux/dma-fence.h>

#ifndef HAVE_FENCE_SPINLOCK
static inline const void *dma_fence_spinlock(struct dma_fence *fence)
{
	return fence->lock;
}
#endif

/*
 * Newer kernels have helpers that return a fence's names. But they hide the
 * names once the fence has signalled, because its driver may be gone by then.
 * We hold a reference on the driver's device, so we can call the fence's ops
 * directly.
 */
static inline const struct dma_fence_ops *fence_ops(struct dma_fence *fence)
{
	return (const struct dma_fence_ops __force *)READ_ONCE(fence->ops);
}

static inline const char *fence_driver(struct dma_fence *fence)
{
	const struct dma_fence_ops *ops = fence_ops(fence);

	return ops ? ops->get_driver_name(fence) : "";
}

static inline const char *fence_timeline(struct dma_fence *fence)
{
	const struct dma_fence_ops *ops = fence_ops(fence);

	return ops ? ops->get_timeline_name(fence) : "";
}

#endif
