# SPDX-License-Identifier: MIT
#
# make [O=DIR] [CC=...] [CFLAGS=...] [LDFLAGS=...] [WERROR=1] [SANITIZE=1]
#
# $(O) is laid out like a prefix: bin/, lib/ and libexec/drmtelem/. A directory
# in cmd/ that holds a build.mk adds its own rules, and its programs to "all".

MAKEFLAGS += --no-builtin-rules
.DELETE_ON_ERROR:

VERSION := 0.5.0
SONAME := libdrmtelem.so.0

ifneq ($(word 2,$(CURDIR))$(word 2,$(O)),)
$(error make cannot build in a path with a space)
endif

top := $(abspath ../..)
O ?= $(top)/build
override O := $(abspath $(O))
OBJ := $(O)/obj/drmtelem
LIBEXEC := $(O)/libexec/drmtelem

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
PKG_CONFIG ?= pkg-config
CFLAGS ?= -O2 -g

NL_CFLAGS := $(shell $(PKG_CONFIG) --cflags libnl-3.0)
NL_LIBS := $(shell $(PKG_CONFIG) --libs libnl-3.0)
JSON_CFLAGS := $(shell $(PKG_CONFIG) --cflags json-c)
JSON_LIBS := $(shell $(PKG_CONFIG) --libs json-c)

warnings := -Wall -Wextra -Wshadow -Wformat=2 -Wmissing-prototypes -Wstrict-prototypes \
	-Wundef -Wvla -Wwrite-strings -Wno-unused-parameter $(if $(filter 1,$(WERROR)),-Werror)
sanitize := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
sanitize := $(if $(filter 1,$(SANITIZE)),$(sanitize))

ALL_CPPFLAGS := -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DVERSION=\"$(VERSION)\" \
	-I$(CURDIR)/include -iquote $(CURDIR) -iquote $(top)/include/uapi/drm \
	$(patsubst -I%,-isystem %,$(NL_CFLAGS) $(JSON_CFLAGS)) $(CPPFLAGS)
ALL_CFLAGS := -std=gnu11 $(warnings) $(sanitize) $(CFLAGS)
ALL_LDFLAGS := -Wl,--as-needed $(LDFLAGS)

Q := $(if $(filter 1,$(V)),,@)
say = @mkdir -p $(@D); $(if $(Q),printf '  %-7s %s\n' $(1) $(patsubst $(O)/%,%,$@),:)

# $(call objects,DIR...): an object for each C file in those directories.
objects = $(patsubst %.c,$(OBJ)/%.o,$(sort $(wildcard $(1:%=%/*.c))))

# The commands that are built into drmtelem. The others are programs of their own.
BUILT_IN := $(filter-out %/cmd/option.o,$(call objects,cmd cmd/record cmd/stat cmd/wait cmd/watch))

# What every program links after its own objects. The library goes in as an
# archive: the programs then start sooner, and run from any prefix.
COMMON := $(OBJ)/libcommon.a $(O)/lib/libdrmtelem.a

# $(call link,LIBS): the recipe of a program.
define link
$(call say,LINK)
$(Q)$(CC) $(ALL_CFLAGS) $(ALL_LDFLAGS) -o $@ $(filter %.o %.a,$^) $(1) $(NL_LIBS) $(JSON_LIBS)
endef

.PHONY: all clean print-cppflags FORCE
all: $(O)/bin/drmtelem $(O)/lib/libdrmtelem.a $(O)/lib/libdrmtelem.so \
	$(O)/lib/pkgconfig/libdrmtelem.pc

$(O)/bin/drmtelem: $(BUILT_IN) $(COMMON)
	$(call link)

$(O)/lib/libdrmtelem.a: $(call objects,lib)
$(OBJ)/libcommon.a: $(call objects,base model procs sensors format) $(OBJ)/cmd/option.o
$(COMMON):
	$(call say,AR)
	$(Q)rm -f $@ && $(AR) rcs $@ $^

$(O)/lib/libdrmtelem.so.$(VERSION): $(call objects,lib) lib/libdrmtelem.map
	$(call say,LINK)
	$(Q)$(CC) $(ALL_CFLAGS) $(ALL_LDFLAGS) -shared -Wl,-soname,$(SONAME) \
		-Wl,--version-script,lib/libdrmtelem.map -o $@ $(filter %.o,$^) $(NL_LIBS)

$(O)/lib/libdrmtelem.so: $(O)/lib/libdrmtelem.so.$(VERSION)
	$(Q)ln -sf $(<F) $(@D)/$(SONAME) && ln -sf $(SONAME) $@

# $(call remember,TEXT): the recipe of a file that is newer only when TEXT changed.
remember = @mkdir -p $(@D); text='$(subst ','\'',$(1))'; \
	[ "$$text" = "$$(cat $@ 2>/dev/null)" ] || printf '%s\n' "$$text" >$@

$(OBJ)/flags: FORCE
	$(call remember,$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) $(ALL_LDFLAGS))

$(OBJ)/paths: FORCE
	$(call remember,$(PREFIX) $(LIBDIR) $(VERSION))

$(O)/lib/pkgconfig/libdrmtelem.pc: lib/libdrmtelem.pc.in $(OBJ)/paths
	$(call say,GEN)
	$(Q)sed -e '/SPDX/d' -e 's|@PREFIX@|$(PREFIX)|' -e 's|@VERSION@|$(VERSION)|' \
		-e 's|@LIBDIR@|$(patsubst $(PREFIX)/%,$${prefix}/%,$(LIBDIR))|' $< >$@

# Set EXTRA_CFLAGS on a directory's objects to give them flags of their own.
$(OBJ)/lib/%.o: EXTRA_CFLAGS := -fPIC -fno-semantic-interposition
$(OBJ)/%.o: %.c $(OBJ)/flags
	$(call say,CC)
	$(Q)$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) $(EXTRA_CFLAGS) -MMD -MP -c -o $@ $<

print-cppflags:
	@echo $(ALL_CPPFLAGS)

clean:
	rm -rf $(OBJ) $(LIBEXEC) $(O)/bin/drmtelem $(O)/lib/libdrmtelem.* \
		$(O)/lib/pkgconfig/libdrmtelem.pc

-include $(sort $(wildcard cmd/*/build.mk))
include dist/install.mk
-include $(wildcard $(OBJ)/*/*.d $(OBJ)/cmd/*/*.d)
