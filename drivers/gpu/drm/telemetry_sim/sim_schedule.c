// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Computes busy time from the current time. No code has to run when a job starts or
 * ends, so the load is exact even if the CPU scheduler or an emulator runs late. A
 * job that is due while the device is suspended waits for the resume, so its busy
 * time is not lost either.
 */

#include <linux/math64.h>
#include <linux/minmax.h>
#include <linux/time64.h>

#include "sim_schedule.h"

/* While the device is suspended, further jobs are dropped once this much work is waiting. */
#define MAX_BACKLOG_NS	NSEC_PER_SEC

/* The length of one job. The part that does not fit in a period is dropped, like a late frame. */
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

		/* Each job fits in its period, so handle all the whole periods in one step. */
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

/* Like sim_queue_busy(), but without the time spent so far on the job that is still running */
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

/* After a frequency change, a job takes @job_ns. Scale the unfinished work to match. */
void sim_queue_rescale(struct sim_queue *q, u64 now_ns, u64 job_ns)
{
	if (job_ns == q->job_ns || !q->job_ns)
		return;

	sim_queue_advance(q, now_ns);
	q->backlog_ns = mul_u64_u64_div_u64(q->backlog_ns, job_ns, q->job_ns);
	q->job_ns = job_ns;
}
