/* SPDX-License-Identifier: MIT */
/*
 * A mock of the kernel's side of the family. It can also send messages that a correct,
 * current kernel never sends. Its socket functions replace libc's, so no message leaves
 * the process. If MOCK_TRANSCRIPT names a file, everything that the mock sends is also
 * written there.
 */
#ifndef MOCK_KERNEL_H
#define MOCK_KERNEL_H

/* The name of one of the scenarios in kernel.c. Set it before the first request. */
extern const char *mock_scenario;

/* Called when a read would block; the read then fails with EINTR. */
extern void (*mock_on_block)(void);

/* Send the scenario's notifications. */
void mock_play(void);

#endif
