// SPDX-License-Identifier: GPL-2.0-only
/* Check that the patch series and drm_telemetry.ko give a driver the same engine names. */

#include "engines.h"

/* scripts/build-kernel puts a copy here. */
#include "module/table.c"

static bool row_has_engine(const struct driver_row *row, const char *name)
{
	unsigned int i;

	for (i = 0; i < MAX_RULES; i++)
		if (row->rules[i].engine && !strcmp(row->rules[i].engine, name))
			return true;

	return false;
}

void expect_engines_as_in_module(struct kunit *test, const char *driver,
				 const char *const *names, unsigned int count)
{
	const struct driver_row *row = table_find(driver);
	unsigned int i;

	KUNIT_ASSERT_NOT_NULL_MSG(test, row->name, "the module does not know %s", driver);

	for (i = 0; i < count; i++)
		KUNIT_EXPECT_TRUE_MSG(test, row_has_engine(row, names[i]),
				      "only the series has %s", names[i]);

	for (i = 0; i < MAX_RULES; i++) {
		const char *name = row->rules[i].engine;

		KUNIT_EXPECT_TRUE_MSG(test, !name || match_string(names, count, name) >= 0,
				      "only the module has %s", name);
	}
}
