// SPDX-License-Identifier: MIT
#include "cmd/wait/label.h"

void label_name(struct buf *buf, const struct device *dev)
{
	buf_puts(buf, dev->name);
}

void label_bus_id(struct buf *buf, const struct device *dev)
{
	buf_puts(buf, dev->bus_id ?: "");
}

void label_node(struct buf *buf, const struct device *dev)
{
	if (dev->render_minor != UNKNOWN)
		buf_printf(buf, "/dev/dri/renderD%ju", (uintmax_t)dev->render_minor);
	else if (dev->accel_minor != UNKNOWN)
		buf_printf(buf, "/dev/accel/accel%ju", (uintmax_t)dev->accel_minor);
	else
		buf_printf(buf, "/dev/dri/%s", dev->name);
}
