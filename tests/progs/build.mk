# SPDX-License-Identifier: GPL-2.0-only
# Read after tools/drmtelem/Makefile: each C file here is a program.

test_programs := $(patsubst ../../tests/progs/%.c,$(O)/bin/%,$(wildcard ../../tests/progs/*.c))
mock_wraps := -Wl,--wrap=poll,--wrap=sysfs_parent,--wrap=unlisted_scan
# The product needs only libnl-3.
GENL_LIBS := $(shell $(PKG_CONFIG) --libs libnl-genl-3.0)

all: $(test_programs)
$(O)/bin/mock-kernel $(O)/bin/mock-clients $(O)/bin/mock-drmtelem: $(OBJ)/tests/mock/kernel.o
$(O)/bin/mock-drmtelem $(O)/bin/nodeless-drmtelem: $(BUILT_IN) $(OBJ)/libcommon.a
$(O)/bin/mock-drmtelem: wraps := $(mock_wraps) -Wl,--wrap=clients_scan
$(O)/bin/nodeless-drmtelem: wraps := -Wl,--wrap=statx
$(O)/bin/nodeless-serve: $(call objects,cmd/serve) $(OBJ)/tests/progs/nodeless-drmtelem.o \
	$(OBJ)/libcommon.a
$(O)/bin/nodeless-serve: wraps = -Wl,--wrap=statx,--wrap=source_live,--wrap=metrics_collect \
	-Wl,--wrap=cpu_time_ns $(shell $(PKG_CONFIG) --libs libmicrohttpd)
$(O)/bin/scan-clients: $(OBJ)/tests/progs/nodeless-drmtelem.o $(OBJ)/libcommon.a
$(O)/bin/scan-clients: wraps := -Wl,--wrap=statx,--wrap=cpu_time_ns,--wrap=now_ns \
	-Wl,--wrap=process_search
$(O)/bin/fdinfo-dump $(O)/bin/read-sensors: $(OBJ)/libcommon.a

$(test_programs): $(O)/bin/%: $(OBJ)/tests/progs/%.o $(O)/lib/libdrmtelem.a
	$(call link,$(O)/lib/libdrmtelem.a -pthread $(wraps) $(GENL_LIBS))

# top with the mock kernel's devices, and with files for their nodes.
all: $(O)/bin/mock-top
$(O)/bin/mock-top: $(call objects,cmd/top) $(OBJ)/tests/mock/kernel.o \
	$(OBJ)/tests/progs/mock-drmtelem.o $(OBJ)/tests/progs/nodeless-drmtelem.o $(COMMON)
	$(call link,$(mock_wraps) -Xlinker --wrap=statx -Xlinker --wrap=cpu_time_ns \
		$(shell $(PKG_CONFIG) --libs ncursesw) $(GENL_LIBS))

# For nvtop's NVIDIA back end. It has no sanitizers, as nvtop has none.
all: $(O)/lib/mock/libnvidia-ml.so
$(O)/lib/mock/libnvidia-ml.so: ../../tests/mock/nvml.c
	$(call say,CC)
	$(Q)$(CC) $(warnings) $(CFLAGS) -shared -fPIC -o $@ $<

$(OBJ)/tests/%.o: ../../tests/%.c $(OBJ)/flags
	$(call say,CC)
	$(Q)$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

-include $(wildcard $(OBJ)/tests/*/*.d)
