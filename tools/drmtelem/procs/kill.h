/* SPDX-License-Identifier: MIT */
/* Sending a signal to a client, and never to a later process that was given its pid. */
#ifndef KILL_H
#define KILL_H

#include "procs/clients.h"

/* Returns 0, or fail() with the reason. */
int client_kill(const struct client *client, int signo);

#endif
