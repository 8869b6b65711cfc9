// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Busy time as a function of the clock. Nothing has to run when a job starts or
 * ends, so the duty is exact however late the scheduler or an emulator is. A
 * job that finds the device asleep waits for it, and so is not lost either.
 */

#include <linux/math64.h>
#include <linux/minmax.h>
#include <linux/time64.h>

#include "sim_schedule.h"

/* Jobs are dropped once this much work waits for a device to wake. */
#define MAX_BACKLOG_NS	NSEC_PER_SEC

/* What does not fit in a period is dropped, as a late frame would be. */
static u64 queue_job(const struct sim_queue *q)
{
	return min(q->job_ns, q->period_ns * q->capacity);
}

static void queue_run(struct sim_queue *q, u64 until_ns)
{
	u64 done = min(q->backlog_ns, (until_ns - q->at_ns) * q->capacity);

	if (q->asleep) {
		q->backlog_ns = min(q->backlog_ns, queue_job(q) + MAX_BACKLOG_NS);
	} else {
		q->backlog_ns -= done;
		q->busy_ns += done;
	}
	q->at_ns = until_ns;
}

void sim_queue_advance(struct sim_queue *q, u64 now_ns)
{
	u64 periods;

	if (now_ns < q->at_ns)
		return;

	if (q->period_ns && now_ns >= q->next_job_ns) {
		queue_run(q, q->next_job_ns);

		/* Each job fits in its period, so whole periods can run as one. */
		periods = div64_u64(now_ns - q->at_ns, q->period_ns);
		q->backlog_ns += periods * queue_job(q);
		queue_run(q, q->at_ns + periods * q->period_ns);

		q->backlog_ns += queue_job(q);
		q->next_job_ns = q->at_ns + q->period_ns;
	}

	queue_run(q, now_ns);
}

u64 sim_queue_busy(const struct sim_queue *q, u64 now_ns)
{
	struct sim_queue later = *q;

	sim_queue_advance(&later, now_ns);

	return later.busy_ns;
}

/* As sim_queue_busy(), less what the running job has had so far */
u64 sim_queue_finished(const struct sim_queue *q, u64 now_ns)
{
	struct sim_queue later = *q;
	u64 left_ns = 0;

	sim_queue_advance(&later, now_ns);
	if (queue_job(q))
		div64_u64_rem(later.backlog_ns, queue_job(q), &left_ns);

	return later.busy_ns - (left_ns ? min(queue_job(q) - left_ns, later.busy_ns) : 0);
}

/* Drop what is queued, and start the first job of a new schedule now. */
void sim_queue_restart(struct sim_queue *q, u64 now_ns, u64 period_ns, u64 job_ns, u32 capacity)
{
	sim_queue_advance(q, now_ns);
	q->period_ns = period_ns;
	q->job_ns = job_ns;
	q->capacity = capacity;
	q->next_job_ns = now_ns;
	q->backlog_ns = 0;
}

/* The same work takes @job_ns from now on, the rest of a running job included. */
void sim_queue_rescale(struct sim_queue *q, u64 now_ns, u64 job_ns)
{
	if (job_ns == q->job_ns || !q->job_ns)
		return;

	sim_queue_advance(q, now_ns);
	q->backlog_ns = mul_u64_u64_div_u64(q->backlog_ns, job_ns, q->job_ns);
	q->job_ns = job_ns;
}
