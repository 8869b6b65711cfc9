# SPDX-License-Identifier: GPL-2.0-only
# The top Makefile loads this after tools/drmtelem/Makefile and tests/progs/build.mk.

all: $(O)/bin/drmtelem-bench

$(O)/bin/drmtelem-bench: $(patsubst ../../%.c,$(OBJ)/%.o,$(wildcard ../../tests/bench/*.c)) \
			 $(O)/lib/libdrmtelem.a
	$(call link,$(GENL_LIBS))
