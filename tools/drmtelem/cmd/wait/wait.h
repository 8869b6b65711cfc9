/* SPDX-License-Identifier: MIT */
/* What the command line asks of "wait". */
#ifndef WAIT_H
#define WAIT_H

#include "cmd/wait/condition.h"
#include "model/source.h"

struct wait {
	struct condition *conditions;
	size_t n_conditions;
	bool on_memory, all;
	bool unclaimed;		/* --unclaimed, which a COMMAND implies */
	char **command;		/* or NULL */
	uint64_t for_ns, timeout_ns;
	struct source *src;
};

#endif
