/* SPDX-License-Identifier: MIT */
/* The variables that tell a command, and the runtimes that it uses, which devices it has. */
#ifndef ENVIRONMENT_H
#define ENVIRONMENT_H

#include "model/source.h"

/* Set them in this process, and remove inherited ones that may name another device. */
void environment_set(const struct device_list *devices);

#endif
