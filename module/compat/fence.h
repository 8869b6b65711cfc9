/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A fence's lock and names. The names need rcu_read_lock(). */

#ifndef COMPAT_FENCE_H
#define COMPAT_FENCE_H

#include <linux/dma-fence.h>

#ifndef HAVE_FENCE_SPINLOCK
static inline const void *dma_fence_spinlock(struct dma_fence *fence)
{
	return fence->lock;
}
#endif

#ifdef HAVE_FENCE_NAMES
static inline const char *fence_driver(struct dma_fence *fence)
{
	const char __rcu *name = dma_fence_driver_name(fence);

	return rcu_dereference(name);
}

static inline const char *fence_timeline(struct dma_fence *fence)
{
	const char __rcu *name = dma_fence_timeline_name(fence);

	return rcu_dereference(name);
}
#else
static inline const char *fence_driver(struct dma_fence *fence)
{
	return fence->ops->get_driver_name(fence);
}

static inline const char *fence_timeline(struct dma_fence *fence)
{
	return fence->ops->get_timeline_name(fence);
}
#endif

#endif
