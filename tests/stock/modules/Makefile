# SPDX-License-Identifier: GPL-2.0-only
# make KDIR=HEADERS O=DIR: build the test modules for a kernel without the family.
# Other variables, such as CC, ARCH and CROSS_COMPILE, reach kbuild.

ifeq ($(and $(KDIR),$(O)),)
$(error usage: make KDIR=HEADERS O=DIR)
endif

top := $(abspath ../../..)
out := $(abspath $(O))
sources := $(abspath Kbuild $(wildcard *.[ch])) $(top)/tests/modules/keep_9p.c $(top)/include \
	$(addprefix $(top)/drivers/gpu/drm/telemetry_sim/sim_, \
		client.c config.h configfs.c drv.c drv.h hwmon.c power.c)

# Keep O from kbuild, which would take it for the kernel's own build directory.
MAKEOVERRIDES := $(filter-out O=%,$(MAKEOVERRIDES))
unexport O

.PHONY: modules
modules:
	@mkdir -p $(out)/fallback/drm
	@ln -sft $(out) $(sources)
	@test -e $(out)/fallback/drm/drm_accel.h || touch $(out)/fallback/drm/drm_accel.h
	@$(MAKE) --no-print-directory -C $(KDIR) M=$(out) modules
