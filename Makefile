# SPDX-License-Identifier: GPL-2.0-only

export KERNEL KERNEL_SRC SKIP SANITIZE SERIES_DIR DEVICE LOAD

.PHONY: help demo demo-patched demo-top demo-tuning test stress bench fuzz lint series check-series
.PHONY: check-arm check-hardware generate promises programs nvtop deb static clean
.PHONY: install uninstall check-packages

# 'make help' prints the text that follows ## on each target's line.
help: ## this list
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-14s %s\n", $$1, $$2 }' Makefile
	@echo
	@echo 'KERNEL=6.12|7.3    the kernel (default: 6.12, but test uses both); demo takes 6.1 too'
	@echo 'KERNEL_SRC=DIR     a kernel tree of your own, which is only read'
	@echo "SKIP='msm v3d'     optional patches to leave out; see patches/series"
	@echo 'DEVICE=card1       the GPU for check-hardware (default: each in turn)'
	@echo "LOAD='COMMAND'     its load, in place of the built-in one"
	@echo 'SANITIZE=1         build the programs with ASan and UBSan'

demo: ## boot Debian's kernel with the module, and watch glmark2 beside a simulated GPU
	@tests/vm/run --stock --gl --only-drmtelem -- scripts/demo-stock

demo-patched: ## build the patched kernel, and watch a simulated GPU beside a real qxl
	@tests/vm/run --qemu '-device qxl' -- scripts/demo watch

demo-top: ## boot the patched kernel, and run drmtelem top on simulated GPUs with clients
	@tests/vm/run --tty --qemu '-device qxl' -- scripts/demo top

demo-tuning: ## record a simulated game before and after a governor setting, and plot both
	@scripts/demo-tuning

install: ## as root: install the programs and, through DKMS, the module
	@scripts/install $(if $(findstring command,$(origin O)),'$(abspath $(O))')

uninstall: ## as root: remove the programs and the module
	@scripts/uninstall

test: ## run KUnit and Bats in the booted kernels
	@tests/run

stress: ## run the long race and fault tests on both debug kernels, and suites under ASan
	@tests/run stress

bench: ## benchmark against polling, tracing and walking /proc; ROUNDS=N sets the rounds
	@tests/bench/run

fuzz: ## fuzz our parsers under ASan and UBSan, for FUZZ_SECONDS (600)
	@tests/fuzz/run

lint: ## checkpatch, sparse, W=1, clang-tidy, shellcheck and mypy
	@scripts/lint

series: ## write the kernel patches for git am to SERIES_DIR
	@scripts/make-series "$$SERIES_DIR"
	@echo "Apply them with: git am $$(realpath "$$SERIES_DIR")/*.patch"
	@echo "Fixes for bugs of the kernel's own, if it needs any, are apart in fixes/ there."

check-series: ## check each patch, and build the series on each of Debian's releases
	@scripts/check-series

check-packages: ## as root: install, upgrade and purge the Debian packages in a VM with systemd
	@tests/packages/run

check-arm: ## boot Debian's arm64 and armhf kernels with the module, and read a known load
	@scripts/install-packages boot arm
	@bats --print-output-on-failure tests/vm/arm.bats

check-hardware: ## on a real GPU: run a load, and compare our figures with the driver's own
	@scripts/check-hardware $${DEVICE:+-d "$$DEVICE"} $${LOAD:+-- sh -c "$$LOAD"}

generate: ## regenerate the uAPI header and the attribute policy from the netlink spec
	@scripts/generate

promises: ## record new public names and functions, which lint then requires to stay
	@scripts/install-packages vm test
	@scripts/promises --record

O := $(CURDIR)/build$(if $(SANITIZE),/sanitize)

programs: ## build drmtelem, its library and the tests' programs in build/
	@$(MAKE) --no-print-directory -C tools/drmtelem -f Makefile \
		-f ../../tests/progs/build.mk -f ../../tests/bench/build.mk \
		O='$(O)' WERROR=1

nvtop: ## build build/nvtop/nvtop: Debian's nvtop with a back end on our library
	@scripts/build-nvtop

deb: ## build Debian packages of the programs, the library and the module in build/
	@scripts/build-deb $(if $(findstring command,$(origin O)),'$(O)',build)

static: ## build build/static/drmtelem, which needs no library
	@$(MAKE) --no-print-directory -C tools/drmtelem static WERROR=1 SANITIZE=

clean: ## remove build/; kernels stay in ~/.cache/drmtelem
	rm -rf build
