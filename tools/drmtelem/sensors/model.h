/* SPDX-License-Identifier: MIT */
#ifndef SENSORS_MODEL_H
#define SENSORS_MODEL_H

#include "model/source.h"

/*
 * The product's name of a live device, or NULL. It may hold any bytes, and is kept in
 * @dev->model. Looking it up does not wake the device.
 */
const char *sensors_model(struct device *dev);

/* The same for each of @src's devices. */
void sensors_models(const struct source *src);

#endif
