# SPDX-License-Identifier: MIT
# plot needs gnuplot only when it runs, so it is always built.

programs += $(LIBEXEC)/drmtelem-plot

$(LIBEXEC)/drmtelem-plot: $(call objects,cmd/plot) $(COMMON)
	$(call link,-lm)
