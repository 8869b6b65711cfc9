/* SPDX-License-Identifier: MIT */
/* A file without a name, for data that may not fit in memory. */
#ifndef TEMPORARY_H
#define TEMPORARY_H

/* $TMPDIR, or else /var/tmp. */
const char *temporary_directory(void);

/* Returns the descriptor of a new file in that directory, or -1 with errno set. */
int temporary_open(void);

#endif
