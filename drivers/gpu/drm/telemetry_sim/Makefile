# SPDX-License-Identifier: GPL-2.0-only OR MIT

drm_telemetry_sim-y := \
	sim_client.o \
	sim_configfs.o \
	sim_drv.o \
	sim_hwmon.o \
	sim_power.o \
	sim_schedule.o \
	sim_telemetry.o \
	sim_work.o

obj-$(CONFIG_DRM_TELEMETRY_SIM) += drm_telemetry_sim.o
