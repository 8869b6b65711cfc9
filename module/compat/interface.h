/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The parameters of a class interface's callbacks: dev, and in older kernels the interface. */

#ifndef COMPAT_INTERFACE_H
#define COMPAT_INTERFACE_H

#ifdef HAVE_INTERFACE_ARG
#define INTERFACE_PARAMS	struct device *dev, struct class_interface *interface
#else
#define INTERFACE_PARAMS	struct device *dev
#endif

#endif
