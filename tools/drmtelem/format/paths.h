/* SPDX-License-Identifier: MIT */
/* --fields: a list of paths into a row. */
#ifndef PATHS_H
#define PATHS_H

#include "format/row.h"

/* Starts zeroed; the caller frees @at. */
struct paths {
	struct path *at;
	size_t count;
};

enum paths_flag {
	PATHS_SIDES = 1 << 0,		/* the row is a comparison */
	PATHS_BY_ITEM = 1 << 1,		/* see paths_expand() */
};

/* Add the paths that @list names in the table @fields; all of them for NULL. 0 or fail(). */
int paths_parse(struct paths *paths, const struct field *fields, const char *list,
		unsigned int flags);

/*
 * Copy @wanted to @columns, replacing a path such as regions.*.used_bytes by one path for
 * each of @parts. Consecutive such paths are ordered by part, and then by field. With
 * PATHS_BY_ITEM, that applies only within one item of the --fields list.
 */
void paths_expand(struct paths *columns, const struct paths *wanted,
		  const struct dt_parts parts[HOLDERS]);

/* Warn, in one line, of the parts that @wanted names and @parts lacks. */
void paths_warn_missing(const struct paths *wanted, const struct dt_parts parts[HOLDERS]);

/* For a message: add "vram, gtt" or "none". */
void parts_print_names(struct buf *buf, const struct dt_parts *parts);

/* Add the path's name, as a cell of a table or of CSV. */
void path_print(struct buf *buf, const struct path *path, enum format format);

#endif
