/* SPDX-License-Identifier: MIT */
/* The one table of fields behind the table, JSON, CSV and --fields. */
#ifndef FIELD_H
#define FIELD_H

#include "base/buf.h"
#include "model/sample.h"

enum format {
	FORMAT_TABLE,
	FORMAT_JSON,
	FORMAT_CSV,
};

/* The kinds of line, as bits. */
enum line {
	LINE_SAMPLE = 1 << 0,
	LINE_DEVICE = 1 << 1,
	LINE_CLIENT = 1 << 2,
};

/* The struct that holds a field. */
enum scope {
	SCOPE_ROW,
	SCOPE_DEVICE,
	SCOPE_SAMPLE,
	SCOPE_ENGINE,
	SCOPE_REGION,
};

enum kind {
	KIND_TEXT,
	KIND_NUMBER,
	KIND_PERCENT,
	KIND_FLAG,
	KIND_TIME,
};

/* What one line is made from. */
struct row {
	const char *type;
	bool reports_load;
	const struct device *device;
	const struct sample *sample;
};

struct field {
	const char *name;
	size_t offset;
	enum scope scope;
	enum kind kind;
	unsigned int lines;
};

/* In the order of a full line; ends with a NULL name. */
extern const struct field all_fields[];

/* A field, and for that of an engine or a region, which one. */
struct column {
	const struct field *field;
	char part[NAME_SIZE];		/* empty: each that there is */
};

struct columns {
	struct column *at;
	size_t count;
};

/* "engines" or "regions"; NULL for a scope without parts. */
const char *scope_group(enum scope scope);

/* The name of @sample's engine or region @index, or NULL past the last. */
const char *scope_part(enum scope scope, const struct sample *sample, size_t index);

/* Add a column, unless it is there. */
void columns_add(struct columns *columns, const struct field *field, const char *part);

/* Give a copy of each path in a list to @take. Returns the first that it refuses, or NULL. */
const char *paths_each(const char *paths, bool (*take)(void *context, char *path), void *context);

/* fail() for that path, naming the @valid ones, which are freed. */
int fail_path(const char *bad, struct buf *valid);

/* Add the columns that a list of JSON paths names, or all for NULL. Returns 0 or fail(). */
int columns_parse(struct columns *columns, enum line line, const char *paths);

const struct field *field_find(enum scope scope, const char *name);

/* The value of a number, or of a flag as 0 or 1. */
uint64_t field_number(const struct field *field, const char *part, const struct row *row);

/* The value of a text field, which no engine or region has; or NULL. */
const char *field_text(const struct field *field, const struct row *row);

/* Add the value of @field, or of that of the engine or region @part, in @format. */
void field_print(struct buf *buf, const struct field *field, const char *part,
		 const struct row *row, enum format format);

#endif
