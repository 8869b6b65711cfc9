// SPDX-License-Identifier: MIT
#include <errno.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "base/error.h"
#include "cmd/record/waiter.h"

enum cause { BY_SOURCE, BY_MARKS, BY_TIMER, CAUSES };

static int watch(const struct waiter *waiter, int fd, uint32_t events, enum cause cause)
{
	struct epoll_event event = { .events = events, .data.u32 = cause };

	return epoll_ctl(waiter->epoll, EPOLL_CTL_ADD, fd, &event);
}

int waiter_open(struct waiter *waiter, int source_fd, int marks_fd)
{
	*waiter = (struct waiter){
		.epoll = epoll_create1(EPOLL_CLOEXEC),
		.timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC),
		.deadline = NEVER,
	};
	if (waiter->epoll < 0 || waiter->timer < 0 ||
	    watch(waiter, source_fd, EPOLLIN | EPOLLET, BY_SOURCE) ||
	    watch(waiter, marks_fd, EPOLLIN, BY_MARKS) ||
	    watch(waiter, waiter->timer, EPOLLIN, BY_TIMER))
		return fail("cannot wait for samples: %s", strerror(errno));
	return 0;
}

/* The timer is never read: once it has expired, it stays ready until it is set again. */
static void set_timer(struct waiter *waiter, uint64_t deadline)
{
	uint64_t at_ns = deadline ?: 1;		/* 0 would disarm it */
	const struct itimerspec timer = {
		.it_value = { (time_t)(at_ns / NS_PER_S), (long)(at_ns % NS_PER_S) },
	};

	timerfd_settime(waiter->timer, TFD_TIMER_ABSTIME, &timer, NULL);
	waiter->deadline = deadline;
}

bool waiter_wait(struct waiter *waiter, uint64_t deadline)
{
	struct epoll_event events[CAUSES];
	int count;

	if (deadline != waiter->deadline)
		set_timer(waiter, deadline);
	count = epoll_wait(waiter->epoll, events, CAUSES, -1);
	for (int i = 0; i < count; i++)
		if (events[i].data.u32 == BY_MARKS)
			return true;
	return false;
}

void waiter_close(struct waiter *waiter)
{
	close(waiter->timer);
	close(waiter->epoll);
}
