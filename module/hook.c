// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Attaches probes to tracepoints that are looked up by name. Few tracepoints
 * are exported, and linking against the scheduler's would make this module
 * depend on gpu_sched.ko. The drawback is that the compiler cannot check a
 * probe's prototype against its tracepoint.
 */

#include <linux/module.h>
#include <linux/string.h>
#include <linux/tracepoint.h>

#include "gpu.h"

static bool hook_attach(struct hook *hook, struct tracepoint *tracepoint)
{
	if (!tracepoint || tracepoint_probe_register(tracepoint, hook->probe, NULL))
		return false;

	WRITE_ONCE(hook->tracepoint, tracepoint);

	return true;
}

static void hook_try(struct tracepoint *tracepoint, void *data)
{
	struct hook *hook = data;

	if (!strcmp(tracepoint->name, hook->name))
		hook_attach(hook, tracepoint);
}

/* Attach to a tracepoint that is built into the kernel. Returns false if there is none. */
bool hook_kernel(struct hook *hook)
{
	for_each_kernel_tracepoint(hook_try, hook);

	return hook->tracepoint;
}

struct tracepoint *hook_find_in_module(const struct hook *hook, struct module *module)
{
	unsigned int i;

	for (i = 0; i < module->num_tracepoints; i++) {
		struct tracepoint *tracepoint = tracepoint_ptr_deref(&module->tracepoints_ptrs[i]);

		if (!strcmp(tracepoint->name, hook->name))
			return tracepoint;
	}

	return NULL;
}

bool hook_module(struct hook *hook, struct module *module)
{
	return hook_attach(hook, hook_find_in_module(hook, module));
}

/* Detach the probe, and wait for any running calls of it to return. */
void hook_remove(struct hook *hook)
{
	if (!hook->tracepoint)
		return;

	tracepoint_probe_unregister(hook->tracepoint, hook->probe, NULL);
	WRITE_ONCE(hook->tracepoint, NULL);
	tracepoint_synchronize_unregister();
}
