/* SPDX-License-Identifier: MIT */
/*
 * A kernel that also sends what a sound one of today never does. Its socket calls
 * take the place of libc's, so no message leaves the process. If MOCK_TRANSCRIPT
 * is set, all that it sends is also written to that file.
 */
#ifndef MOCK_KERNEL_H
#define MOCK_KERNEL_H

/* One of the names in kernel.c. Set it before the first request. */
extern const char *mock_scenario;

/* Called when a read would block; the read then fails with EINTR. */
extern void (*mock_on_block)(void);

/* Send the scenario's notifications. */
void mock_play(void);

#endif
