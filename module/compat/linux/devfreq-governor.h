/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Before Linux made this header public, the function was exported but declared privately. */

#ifndef COMPAT_DEVFREQ_GOVERNOR_H
#define COMPAT_DEVFREQ_GOVERNOR_H

struct devfreq;

void devfreq_get_freq_range(struct devfreq *devfreq, unsigned long *min_freq,
			    unsigned long *max_freq);

#endif
