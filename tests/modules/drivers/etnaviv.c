// SPDX-License-Identifier: GPL-2.0-only
/* Check the engine name that etnaviv gives to each core in its hardware database. */

#include <kunit/test.h>

#include <etnaviv/etnaviv_hwdb.c>

/*
 * Go by part number, because the features are ambiguous: the NPUs have the 3D pipe's
 * feature bit, and the GC8000 that is a GPU has NN cores.
 */
static const char *engine_by_part_number(const struct etnaviv_chip_identity *id)
{
	if (id->model == 0x520)
		return "2d";
	if (id->model == 0x8000 && (id->revision == 0x7120 || id->revision == 0x8002))
		return "npu";

	return "3d";
}

static void each_known_core_has_the_engine_of_its_kind(struct kunit *test)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(etnaviv_chip_identities); i++) {
		const struct etnaviv_chip_identity *id = &etnaviv_chip_identities[i];

		KUNIT_EXPECT_STREQ_MSG(test, etnaviv_engine_name(id), engine_by_part_number(id),
				       "GC%x, revision %x", id->model, id->revision);
	}
}

static struct kunit_case etnaviv_cases[] = {
	KUNIT_CASE(each_known_core_has_the_engine_of_its_kind),
	{}
};

static struct kunit_suite etnaviv_suite = { .name = "etnaviv", .test_cases = etnaviv_cases };

kunit_test_suite(etnaviv_suite);
