// SPDX-License-Identifier: GPL-2.0-only
/*
 * A system suspend resets virtio devices, and 9p does not recover from that. The guest's
 * root file system is on 9p, so make the PM core skip the 9p devices.
 */

#include <linux/module.h>
#include <linux/pci.h>
#include <linux/virtio_ids.h>

static int __init keep_9p_init(void)
{
	struct pci_dev *pdev = NULL;

	while ((pdev = pci_get_device(PCI_VENDOR_ID_REDHAT_QUMRANET, VIRTIO_TRANS_ID_9P, pdev)))
		dev_pm_syscore_device(&pdev->dev, true);

	return 0;
}
module_init(keep_9p_init);

MODULE_DESCRIPTION("Keeps the guest's 9p root through a system suspend");
MODULE_LICENSE("GPL");
