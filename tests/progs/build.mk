# SPDX-License-Identifier: GPL-2.0-only
# Read after tools/drmtelem/Makefile: each C file here is a program.

test_programs := $(patsubst ../../tests/progs/%.c,$(O)/bin/%,$(wildcard ../../tests/progs/*.c))

all: $(test_programs)
$(O)/bin/fdinfo-dump: $(OBJ)/libcommon.a

$(test_programs): $(O)/bin/%: $(OBJ)/tests/progs/%.o $(O)/lib/libdrmtelem.a
	$(call link,-pthread)

$(OBJ)/tests/%.o: ../../tests/%.c $(OBJ)/flags
	$(call say,CC)
	$(Q)$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

-include $(wildcard $(OBJ)/tests/*/*.d)
