/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Include this before a driver's source file. It replaces only the driver's time source and
 * its device tree lookups.
 */

#ifndef LIFTED_H
#define LIFTED_H

#include <linux/pm_opp.h>
#include <linux/property.h>
#include <linux/timekeeping.h>

#include "fixture.h"

#define ktime_get			fixture_time
#define device_property_present(...)	fixture_has_opps()
#define devm_pm_opp_of_add_table	fixture_add_opps
#define devm_pm_opp_set_regulators(dev, names)	((void)(dev), (void)(names), 0)

#endif
