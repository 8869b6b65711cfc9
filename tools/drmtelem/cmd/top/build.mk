# SPDX-License-Identifier: MIT

ifeq ($(shell $(PKG_CONFIG) --exists ncursesw && echo y),y)
programs += $(LIBEXEC)/drmtelem-top
else
left_out += 'top: install ncursesw (libncurses-dev)'
endif

$(OBJ)/cmd/top/%.o: EXTRA_CFLAGS = $(shell $(PKG_CONFIG) --cflags ncursesw)
$(LIBEXEC)/drmtelem-top: $(call objects,cmd/top) $(COMMON)
	$(call link,$(shell $(PKG_CONFIG) --libs ncursesw))
