# SPDX-License-Identifier: MIT

PROTOC_C ?= protoc-c

ifeq ($(shell $(PKG_CONFIG) --exists libprotobuf-c && command -v $(PROTOC_C) >/dev/null && echo y),y)
programs += $(LIBEXEC)/drmtelem-perfetto
else
left_out += 'perfetto: install protobuf-c (libprotobuf-c-dev and protobuf-c-compiler)'
endif

proto := $(OBJ)/generated/trace.pb-c
ALL_CPPFLAGS += -isystem $(dir $(proto))

$(proto).c: cmd/perfetto/trace.proto
	$(call say,GEN)
	$(Q)$(PROTOC_C) --proto_path=$(<D) --c_out=$(@D) $<

$(call objects,cmd/perfetto) $(proto).o: EXTRA_CFLAGS = $(shell $(PKG_CONFIG) --cflags libprotobuf-c)
$(proto).o: $(proto).c $(OBJ)/flags
	$(call say,CC)
	$(Q)$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) $(EXTRA_CFLAGS) -w -c -o $@ $<

$(OBJ)/cmd/perfetto/packet.o: $(proto).c
$(LIBEXEC)/drmtelem-perfetto: $(call objects,cmd/perfetto) $(proto).o $(COMMON)
	$(call link,$(shell $(PKG_CONFIG) --libs libprotobuf-c))
