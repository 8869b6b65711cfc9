// SPDX-License-Identifier: GPL-2.0-only
/*
 * A clock for the device that the parameter "owner" names. The optional parameter "name" is
 * its connection id. Like an RK3588's GPU clock, it goes no higher than 850 MHz. It stays
 * at that rate, because the simulator never sets one.
 */

#include <linux/clk-provider.h>
#include <linux/clkdev.h>
#include <linux/module.h>

#define TOP_HZ	850000000UL

static char *owner, *name;
module_param(owner, charp, 0);
module_param(name, charp, 0);

static unsigned long clock_recalc_rate(struct clk_hw *hw, unsigned long parent_hz)
{
	return TOP_HZ;
}

static int clock_determine_rate(struct clk_hw *hw, struct clk_rate_request *request)
{
	request->rate = min(request->rate, TOP_HZ);

	return 0;
}

static const struct clk_ops clock_ops = {
	.recalc_rate = clock_recalc_rate,
	.determine_rate = clock_determine_rate,
};

static struct clk_hw clock = { .init = CLK_HW_INIT_NO_PARENT("standin", &clock_ops, 0) };
static struct clk_lookup *lookup;

static int __init clock_init(void)
{
	int ret = owner ? clk_hw_register(NULL, &clock) : -EINVAL;

	if (ret)
		return ret;

	lookup = clkdev_hw_create(&clock, name, "%s", owner);
	if (!lookup)
		clk_hw_unregister(&clock);

	return lookup ? 0 : -ENOMEM;
}
module_init(clock_init);

static void __exit clock_exit(void)
{
	clkdev_drop(lookup);
	clk_hw_unregister(&clock);
}
module_exit(clock_exit);

MODULE_DESCRIPTION("A stand-in for a GPU's clock that falls short of its OPPs");
MODULE_LICENSE("GPL");
