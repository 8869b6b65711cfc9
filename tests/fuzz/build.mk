# SPDX-License-Identifier: GPL-2.0-only
# Read after tools/drmtelem/Makefile, with the compiler and flags of tests/fuzz/run.

fuzzers := $(addprefix $(O)/bin/fuzz-,netlink recording fdinfo options)
wrapped := nl_connect nl_socket_add_membership nl_socket_set_buffer_size nl_send setsockopt recvfrom

.PHONY: fuzzers
fuzzers: $(fuzzers)

$(O)/bin/fuzz-netlink: wraps := $(wrapped:%=-Wl,--wrap=%)
$(fuzzers): $(O)/bin/fuzz-%: $(OBJ)/fuzz/%.o $(OBJ)/fuzz/check.o \
		$(filter-out %/cmd/main.o,$(BUILT_IN)) $(COMMON)
	$(call link,-fsanitize=fuzzer $(wraps))

$(OBJ)/fuzz/%.o: ../../tests/fuzz/%.c $(OBJ)/flags
	$(call say,CC)
	$(Q)$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -Wno-missing-prototypes -MMD -MP -c -o $@ $<
