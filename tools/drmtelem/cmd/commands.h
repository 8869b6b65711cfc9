/* SPDX-License-Identifier: MIT */
#ifndef COMMANDS_H
#define COMMANDS_H

#include "cmd/option.h"

#define NO_DEVICE \
	"no device reports telemetry; load a GPU driver that does, or try drm_telemetry_sim; " \
	"'drmtelem list' names any GPU that has none"

/* Each gets its own name as argv[0], and returns the exit status. */
int cmd_list(int argc, char **argv);
int cmd_get(int argc, char **argv);
int cmd_watch(int argc, char **argv);
int cmd_wait(int argc, char **argv);
int cmd_record(int argc, char **argv);
int cmd_stat(int argc, char **argv);
int cmd_clients(int argc, char **argv);
int cmd_metrics(int argc, char **argv);

#endif
