// SPDX-License-Identifier: GPL-2.0-only
/*
 * requests malformed
 *	send a fixed set of malformed requests, and print the kernel's answer to each
 * requests random N
 *	send N random requests from a fixed seed; each error must come with an extack
 * requests dump [COMMAND]
 *	dump the samples, and run COMMAND once the dump has begun; print each sample's
 *	id and its numbers of engines and regions, then how the dump ended
 */

#include <stdlib.h>

#include "wire.h"

#define DEV_GET		DRM_TELEMETRY_CMD_DEV_GET
#define SAMPLE_GET	DRM_TELEMETRY_CMD_SAMPLE_GET

static struct wire_buffer buf;
static int fd, family;

static void malformed(void)
{
	/* Each attribute is written as 16-bit words: its length, its type, then its value. */
	static const struct {
		const char *name;
		int flags;
		size_t len;
		uint16_t attrs[8];
	} cases[] = {
		{ "no id", 0, 0, {} },
		{ "unknown id", 0, 8, { 8, 1, 0xffff, 0xffff } },
		{ "id 0", 0, 8, { 8, 1, 0, 0 } },
		{ "short id", 0, 8, { 6, 1, 1 } },
		{ "long id", 0, 12, { 12, 1, 1 } },
		{ "nested id", 0, 8, { 8, 1 | NLA_F_NESTED, 1 } },
		{ "attribute 0", 0, 8, { 8, 0, 1 } },
		{ "unknown attribute", 0, 16, { 8, 1, 1, 0, 8, 99 } },
		{ "attribute past the end", 0, 8, { 64, 1, 1 } },
		{ "dump with an id", NLM_F_DUMP, 8, { 8, 1, 1 } },
	};
	size_t i;

	for (i = 0; i < 2 * sizeof(cases) / sizeof(cases[0]); i++) {
		int ret;

		wire_send(fd, family, i % 2 ? SAMPLE_GET : DEV_GET, cases[i / 2].flags,
			  cases[i / 2].attrs, cases[i / 2].len);
		ret = wire_reply(fd, &buf, NULL, NULL);
		printf("%s: %s: %s\n", cases[i / 2].name, strerrorname_np(-ret), buf.extack);
	}
}

static void random_requests(unsigned long n)
{
	unsigned int seed = 1;

	while (n--) {
		size_t len = rand_r(&seed) % 4 * 8, i;
		uint16_t attrs[12];
		int ret;

		/* Use small numbers, so that many are valid lengths, types and ids. */
		for (i = 0; i < 12; i++)
			attrs[i] = rand_r(&seed) % (i % 4 ? 3 : 14);

		wire_send(fd, family, rand_r(&seed) % 2 ? SAMPLE_GET : DEV_GET,
			  rand_r(&seed) % 4 ? 0 : NLM_F_DUMP, attrs, len);
		ret = wire_reply(fd, &buf, NULL, NULL);
		if (ret && !buf.extack[0])
			errx(1, "%s without an extack, %lu from the end", strerrorname_np(-ret), n);
	}
}

static void print_sample(struct nlmsghdr *nlh, void *data)
{
	int engines = 0, regions = 0, rest;
	struct nlattr *nla;

	nlmsg_for_each_attr(nla, nlh, GENL_HDRLEN, rest) {
		engines += nla_type(nla) == DRM_TELEMETRY_A_SAMPLE_ENGINE;
		regions += nla_type(nla) == DRM_TELEMETRY_A_SAMPLE_REGION;
	}

	printf("{\"id\":%u,\"engines\":%d,\"regions\":%d}\n",
	       (unsigned int)wire_get(nlh, DRM_TELEMETRY_A_SAMPLE_ID), engines, regions);
}

static void dump(const char *command)
{
	int ret;

	/* The kernel stays only one datagram ahead of the reader, so a long dump waits here. */
	wire_send(fd, family, SAMPLE_GET, NLM_F_DUMP, NULL, 0);
	if (command && system(command)) /* NOLINT(cert-env33-c): a shell is what is asked for */
		errx(1, "failed: %s", command);

	ret = wire_reply(fd, &buf, print_sample, NULL);
	printf("{\"end\":\"%s\",\"extack\":\"%s\"}\n", ret ? strerrorname_np(-ret) : "done",
	       buf.extack);
}

int main(int argc, char **argv)
{
	family = wire_resolve().family;
	fd = wire_open(0);

	if (argc == 2 && !strcmp(argv[1], "malformed"))
		malformed();
	else if (argc == 3 && !strcmp(argv[1], "random"))
		random_requests(strtoul(argv[2], NULL, 10));
	else if (argc >= 2 && !strcmp(argv[1], "dump"))
		dump(argv[2]);
	else
		errx(2, "usage: requests malformed | random N | dump [COMMAND]");

	return 0;
}
