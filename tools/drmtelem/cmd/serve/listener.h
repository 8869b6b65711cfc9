/* SPDX-License-Identifier: MIT */
#ifndef LISTENER_H
#define LISTENER_H

#include "base/buf.h"

/* A non-blocking socket that listens on "ADDRESS:PORT". Any failure is fatal. */
int listener_open(const char *where);

/* Add the address and the port that the socket @fd listens on to @buf. */
void listener_describe(struct buf *buf, int fd);

#endif
