# SPDX-License-Identifier: MIT

ifeq ($(shell $(PKG_CONFIG) --exists libmicrohttpd && echo y),y)
programs += $(LIBEXEC)/drmtelem-serve
else
left_out += 'serve: install libmicrohttpd (libmicrohttpd-dev)'
endif

$(OBJ)/cmd/serve/%.o: EXTRA_CFLAGS = $(shell $(PKG_CONFIG) --cflags libmicrohttpd)
$(LIBEXEC)/drmtelem-serve: $(call objects,cmd/serve) $(COMMON)
	$(call link,$(shell $(PKG_CONFIG) --libs libmicrohttpd))
