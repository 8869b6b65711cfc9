/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * A stand-in for kernels without <linux/devfreq-governor.h>. They export this
 * function, but declare it only in a header that is private to drivers/devfreq.
 */

#ifndef COMPAT_DEVFREQ_GOVERNOR_H
#define COMPAT_DEVFREQ_GOVERNOR_H

struct devfreq;

void devfreq_get_freq_range(struct devfreq *devfreq, unsigned long *min_freq,
			    unsigned long *max_freq);

#endif
