// SPDX-License-Identifier: GPL-2.0-only
/*
 * A DRM device named nouveau, with the pushbuf ioctl that the old GL driver submits work
 * through. As in nouveau, dev_private holds a TTM device, but only the fields that
 * drm_telemetry.ko reads are set. The tests on qxl cover real TTM.
 */

#include <linux/slab.h>

#include <drm/drm_managed.h>
#include <drm/ttm/ttm_device.h>
#include <drm/ttm/ttm_placement.h>

#include "standin.h"

struct private {
	unsigned long pushbufs;
	struct ttm_device bdev;
	struct ttm_resource_manager vram;
};

static int nouveau_gem_ioctl_pushbuf(struct drm_device *drm, void *data, struct drm_file *file)
{
	struct private *private = drm->dev_private;

	private->pushbufs++;

	return 0;
}

/* Call it through a pointer, like a real ioctl, so that the compiler does not inline it. */
static drm_ioctl_t *pushbuf_ioctl = nouveau_gem_ioctl_pushbuf;

static int pushbuf_set(const char *val, const struct kernel_param *kp)
{
	struct drm_device *drm = standin_pdev ? platform_get_drvdata(standin_pdev) : NULL;

	return drm ? READ_ONCE(pushbuf_ioctl)(drm, NULL, NULL) : -ENODEV;
}

module_param_call(pushbuf, pushbuf_set, NULL, NULL, 0200);
MODULE_PARM_DESC(pushbuf, "Submit work past the scheduler");

static void private_free(struct drm_device *drm, void *private)
{
	kfree(private);
}

static int standin_probe(struct platform_device *pdev)
{
	struct drm_device *drm = standin_alloc(pdev, "nouveau");
	struct private *private;

	if (IS_ERR(drm))
		return PTR_ERR(drm);

	private = kzalloc(sizeof(*private), GFP_KERNEL);
	if (!private || drmm_add_action_or_reset(drm, private_free, private))
		return -ENOMEM;

	private->vram.use_type = true;
	private->vram.size = 1024;
	private->vram.usage = 12345;
	private->bdev.man_drv[TTM_PL_SYSTEM] = &private->bdev.sysman;
	private->bdev.man_drv[TTM_PL_VRAM] = &private->vram;
	private->bdev.vma_manager = drm->vma_offset_manager;
	private->bdev.dev_mapping = drm->anon_inode->i_mapping;
	spin_lock_init(&private->bdev.lru_lock);
	drm->dev_private = private;
	platform_set_drvdata(pdev, drm);

	return standin_register(drm);
}

MODULE_DESCRIPTION("A stand-in for nouveau");
