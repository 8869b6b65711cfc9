# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# make [KDIR=HEADERS] [O=DIR]   build DIR/drm_telemetry.ko; other variables are passed to kbuild
# make source [O=DIR]           copy the sources to DIR without building, for DKMS
#
# kbuild writes its output next to the sources, and most of the module's sources are
# shared with the patch series. So copy them all into one directory and build there.

top := $(abspath ..)
KDIR ?= /lib/modules/$(shell uname -r)/build
O ?= $(top)/build/module

core := $(top)/drivers/gpu/drm/telemetry
series_only := $(addprefix $(core)/drm_telemetry_,busy.c devfreq.c drv.% files.% gem.c)
sources := Kbuild $(wildcard *.[ch]) $(filter-out $(series_only),$(wildcard $(core)/*.[ch]))

# Do not pass O on: kbuild would take it as the kernel's output directory.
MAKEOVERRIDES := $(filter-out O=%,$(MAKEOVERRIDES))
unexport O

.PHONY: module source
module: source
	$(MAKE) -C '$(KDIR)' M='$(abspath $(O))' modules

source:
	@install -CDm644 -t '$(O)' $(sources)
	@install -CDm644 -t '$(O)/compat' $(wildcard compat/*.h)
	@install -CDm644 -t '$(O)/compat/linux' $(wildcard compat/linux/*.h)
	@install -CDm644 -t '$(O)/include/drm' $(top)/include/drm/drm_telemetry_types.h
	@install -CDm644 -t '$(O)/include/uapi/drm' $(top)/include/uapi/drm/drm_telemetry.h
