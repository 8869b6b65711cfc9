/* SPDX-License-Identifier: MIT */
#ifndef JSONLINE_H
#define JSONLINE_H

#include "format/paths.h"
#include "format/template.h"

/* The last line of each device, for one set of paths. Starts zeroed. */
struct jsonlines {
	struct template *at;
	size_t count;
};

/*
 * Add a row as a line of JSON. The paths of each side must be next to each other. The text
 * goes straight into @buf: building json-c objects would cost more than the rest of "watch".
 */
void jsonline_row(struct buf *buf, struct jsonlines *last, const struct paths *paths,
		  const struct row *row);
void jsonlines_free(struct jsonlines *last);

#endif
