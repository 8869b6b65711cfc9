// SPDX-License-Identifier: GPL-2.0-only
/* Warns, hangs, inverts a lock order or leaks when loaded, to prove that tests/vm/run notices. */

#include <linux/module.h>
#include <linux/mutex.h>
#include <linux/slab.h>
#include <linux/string.h>

static char *how = "";
module_param(how, charp, 0);
MODULE_PARM_DESC(how, "warn, hang, lockdep or leak");

static void lock_both(struct mutex *first, struct mutex *second)
{
	mutex_lock(first);
	mutex_lock(second);
	mutex_unlock(second);
	mutex_unlock(first);
}

static int __init misbehave_init(void)
{
	static DEFINE_MUTEX(a);
	static DEFINE_MUTEX(b);
	unsigned int i;

	WARN_ON(!strcmp(how, "warn"));

	if (!strcmp(how, "hang")) {
		local_irq_disable();
		for (;;)
			cpu_relax();
	}

	if (!strcmp(how, "lockdep")) {
		lock_both(&a, &b);
		lock_both(&b, &a);
	}

	/* Leak 16 objects: a stale pointer on a stack can hide one from kmemleak, but not all. */
	for (i = 0; !strcmp(how, "leak") && i < 16; i++)
		if (!kstrdup(how, GFP_KERNEL))
			return -ENOMEM;

	return 0;
}
module_init(misbehave_init);

MODULE_DESCRIPTION("Makes the kernel complain or hang");
MODULE_LICENSE("GPL");
