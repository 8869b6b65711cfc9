# SPDX-License-Identifier: MIT
# install, uninstall, static and deb. Each optional program's build.mk has added
# it to $(programs), or to $(left_out) with what it needs.

.PHONY: install uninstall static deb
all: $(programs)

# rst2man knows only plain reStructuredText, so the man pages must not use Sphinx's markup.
RST2MAN ?= rst2man
manual := $(top)/Documentation/drmtelem
section = $(shell sed -n 's/^:Manual section: //p' $(1))
pages := $(foreach page,$(wildcard $(manual)/drmtelem*.rst), \
	$(basename $(notdir $(page))).$(call section,$(page)))

ifeq ($(shell command -v $(RST2MAN)),)
left_out += 'the man pages: install rst2man (python3-docutils)'
else
built_pages := $(addprefix $(O)/man/,$(pages))
endif

ifeq ($(COMPLETE),1)
$(if $(left_out),$(error COMPLETE=1, but this would leave out $(left_out)))
endif

define man_page
$(call say,MAN)
$(Q)$(RST2MAN) --strict $< $@
endef

$(O)/man/%.1: $(manual)/%.rst
	$(man_page)

$(O)/man/drmtelem.1: $(manual)/glossary.rst

$(O)/man/%.5: $(manual)/%.rst
	$(man_page)

# The shell expands these, so that they may hold spaces.
install uninstall: export prefix := $(DESTDIR)$(PREFIX)
install uninstall: export libdir := $(DESTDIR)$(LIBDIR)

install: all $(built_pages)
	$(Q)install -D -t "$$prefix/bin" $(O)/bin/drmtelem
	$(Q)$(if $(programs),install -D -t "$$prefix/libexec/drmtelem" $(programs))
	$(Q)install -Dm644 -t "$$prefix/include" include/drmtelem.h
	$(Q)install -Dm644 -t "$$libdir" $(O)/lib/libdrmtelem.a $(O)/lib/libdrmtelem.so.$(VERSION)
	$(Q)ln -sf libdrmtelem.so.$(VERSION) "$$libdir/$(SONAME)"
	$(Q)ln -sf $(SONAME) "$$libdir/libdrmtelem.so"
	$(Q)install -Dm644 -t "$$libdir/pkgconfig" $(O)/lib/pkgconfig/libdrmtelem.pc
	$(Q)for page in $(built_pages); do \
		install -Dm644 -t "$$prefix/share/man/man$${page##*.}" $$page || exit; done
	$(Q)install -Dm644 dist/completion.bash "$$prefix/share/bash-completion/completions/drmtelem"
	$(Q)install -Dm644 -t "$$prefix/share/doc/drmtelem/examples" \
		$(wildcard examples/*.c examples/*.py)
	$(Q)install -Dm644 $(top)/LICENSES/MIT "$$prefix/share/doc/drmtelem/copyright"
	$(Q)install -Dm644 -t "$$prefix/share/drmtelem" dist/alerts.yml dist/dashboard.json
ifneq ($(filter %/drmtelem-serve,$(programs)),)
	$(Q)sed 's|@PREFIX@|$(PREFIX)|' dist/drmtelem.service.in | \
		install -Dm644 /dev/stdin "$$prefix/lib/systemd/system/drmtelem.service"
	$(Q)sed 's|@PREFIX@|$(PREFIX)|' dist/cgroups.conf.in | \
		install -Dm644 /dev/stdin "$$prefix/share/drmtelem/cgroups.conf"
endif
	@$(if $(left_out),printf 'Left out %s\n' $(left_out) >&2)

uninstall:
	$(Q)cd "$$libdir" && rm -f libdrmtelem.a libdrmtelem.so libdrmtelem.so.* \
		pkgconfig/libdrmtelem.pc
	$(Q)cd "$$prefix" && rm -rf bin/drmtelem libexec/drmtelem include/drmtelem.h \
		$(addprefix share/man/man?/,$(pages)) share/bash-completion/completions/drmtelem \
		share/doc/drmtelem share/drmtelem lib/systemd/system/drmtelem.service

# The linker warns about libnl's calls that look up names. drmtelem never makes them.
static: $(O)/static/drmtelem
	@echo $<

$(O)/static/drmtelem: NL_LIBS = $(shell $(PKG_CONFIG) --static --libs libnl-3.0)
$(O)/static/drmtelem: JSON_LIBS = $(shell $(PKG_CONFIG) --static --libs json-c)
$(O)/static/drmtelem: $(BUILT_IN) $(COMMON)
	$(call link,-static -s)

deb:
	$(Q)$(top)/scripts/build-deb $(O)
