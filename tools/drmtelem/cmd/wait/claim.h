/* SPDX-License-Identifier: MIT */
/*
 * A claim is an exclusive flock() on a device's directory in /sys/class. Every user can
 * open that directory, and opening it does not wake the device. Errors are fatal.
 */
#ifndef CLAIM_H
#define CLAIM_H

#include "model/sample.h"

/* Whether @dev is claimed. A device that has just left sysfs counts as claimed. */
bool claim_exists(const struct device *dev);

/* Returns the descriptor that holds the claim, or -1 if @dev is claimed already. */
int claim_take(const struct device *dev);
void claim_drop(int claim);

/* Make @claim last exactly as long as this process, whatever program it goes on to exec. */
void claim_keep(int claim);

#endif
