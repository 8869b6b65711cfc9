/* SPDX-License-Identifier: GPL-2.0-only OR MIT */

#ifndef __SIM_SCHEDULE_H__
#define __SIM_SCHEDULE_H__

#include <linux/types.h>

/* The job queue of the device or of one engine, in the state that it had at @at_ns */
struct sim_queue {
	u64 period_ns;
	u64 job_ns;
	u32 capacity;
	bool asleep;

	u64 at_ns;
	u64 next_job_ns;
	u64 backlog_ns;
	u64 busy_ns;
};

void sim_queue_advance(struct sim_queue *q, u64 now_ns);
u64 sim_queue_busy(const struct sim_queue *q, u64 now_ns);
u64 sim_queue_finished(const struct sim_queue *q, u64 now_ns);
void sim_queue_restart(struct sim_queue *q, u64 now_ns, u64 period_ns, u64 job_ns, u32 capacity);
void sim_queue_rescale(struct sim_queue *q, u64 now_ns, u64 job_ns);

#endif /* __SIM_SCHEDULE_H__ */
