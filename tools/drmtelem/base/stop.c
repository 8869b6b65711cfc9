// SPDX-License-Identifier: MIT
#include <errno.h>
#include <signal.h>
#include <sys/time.h>

#include "base/stop.h"

#define NUDGE_US 20000

static volatile sig_atomic_t requested, child;

static void set_timer(uint64_t first_us)
{
	struct itimerval timer = {
		.it_value = { (time_t)(first_us / 1000000), (suseconds_t)(first_us % 1000000) },
		.it_interval = { 0, NUDGE_US },
	};

	setitimer(ITIMER_REAL, &timer, NULL);
}

/*
 * A signal that comes just before a blocking call does not interrupt it. So the
 * timer goes on interrupting until the loop has seen the request.
 */
static void request(int signo, siginfo_t *info, void *context)
{
	int saved = errno;

	if (signo != SIGALRM) {
		/* A signal that we pass on may end the child at once, and must not be forgotten. */
		if (signo != SIGCHLD || !requested)
			requested = signo;
		set_timer(NUDGE_US);
		/* The terminal sends its keys to the child as well, but a hangup only to us. */
		if (child && signo != SIGCHLD && (info->si_code != SI_KERNEL || signo == SIGHUP))
			kill(child, signo);
	} else if (!requested) {
		requested = signo;
	}
	errno = saved;
}

void stop_on(int signo)
{
	struct sigaction action = {
		.sa_sigaction = request,
		.sa_flags = SA_SIGINFO | SA_NOCLDSTOP,
	};
	sigset_t set;

	sigaction(SIGALRM, &action, NULL);
	sigaction(signo, &action, NULL);
	sigemptyset(&set);
	sigaddset(&set, SIGALRM);
	sigaddset(&set, signo);
	sigprocmask(SIG_UNBLOCK, &set, NULL);
}

void stop_on_interrupt(void)
{
	struct sigaction hangup;

	stop_on(SIGINT);
	stop_on(SIGTERM);
	if (!sigaction(SIGHUP, NULL, &hangup) && hangup.sa_handler != SIG_IGN)
		stop_on(SIGHUP);
}

void stop_pass_on(pid_t pid)
{
	child = pid;
}

void stop_after(uint64_t ns)
{
	stop_on(SIGALRM);
	set_timer(ns / 1000 + 1);
}

int stop_requested(void)
{
	return requested;
}

void stop_clear(void)
{
	set_timer(0);
	requested = 0;
}

bool stop_clear_was_end(void)
{
	int signo = requested;

	if (signo)
		stop_clear();
	return signo == SIGINT || signo == SIGQUIT || signo == SIGTERM || signo == SIGHUP;
}
