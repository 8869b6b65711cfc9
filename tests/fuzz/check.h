/* SPDX-License-Identifier: MIT */
/* What must hold of any sample and any output, whatever the input was. */
#ifndef CHECK_H
#define CHECK_H

#include <assert.h>

#include "format/output.h"

/* libFuzzer's interface. A target defines the first, and may define the second. */
int fuzz_one(const uint8_t *data, size_t size) __asm__("LLVMFuzzerTestOneInput");
size_t fuzz_mutate(uint8_t *data, size_t size, size_t room, unsigned int seed)
	__asm__("LLVMFuzzerCustomMutator");
size_t mutate_bytes(uint8_t *data, size_t size, size_t room) __asm__("LLVMFuzzerMutate");

/* Unknown, or from 0 to 100. */
void check_load(double percent);
void check_sample(const struct drmtelem_sample *sample);

/* @text is whole lines of @format, with nothing that a terminal or a spreadsheet would run. */
void check_text(struct buf *text, enum format format);

/* Print @row in each format, with @list as --fields, and check that. */
void check_row(const struct field *fields, const char *list, struct row row);

#endif
