/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The parameter list of class_interface's add_dev() and remove_dev() callbacks.
 * Older kernels pass the interface as well as the device.
 */

#ifndef COMPAT_INTERFACE_H
#define COMPAT_INTERFACE_H

#ifdef HAVE_INTERFACE_ARG
#define INTERFACE_PARAMS	struct device *dev, struct class_interface *interface
#else
#define INTERFACE_PARAMS	struct device *dev
#endif

#endif
