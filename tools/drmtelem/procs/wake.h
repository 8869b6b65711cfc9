/* SPDX-License-Identifier: MIT */
/*
 * When fdinfo may be read. To read its clock for fdinfo, xe resumes the GPU and restarts the
 * delay after which it suspends. None of these functions wakes a device. @dev may be NULL.
 */
#ifndef PROCS_WAKE_H
#define PROCS_WAKE_H

#include "model/sample.h"

bool fdinfo_would_wake(const struct device *dev);

/*
 * While @dev is idle, its fdinfo must be read only once in a period of this length, or it could
 * not fall asleep. Returns 0 if reads do no harm.
 */
uint64_t fdinfo_idle_period(const struct device *dev);

#endif
