// SPDX-License-Identifier: GPL-2.0-only
/*
 * churn SEED ROUNDS STEADY [FILE=VALUE,VALUE... | FILE]...
 *
 * Start a thread for each FILE. With VALUEs, the thread writes them in turn, ROUNDS times
 * over, at random moments that depend on SEED. Without, it keeps reading FILE. Meanwhile
 * another thread keeps dumping, querying, and joining and leaving the sample group, and a
 * subscriber checks that notifications come in order and that windows have no gaps. STEADY
 * is the number of devices that are never unplugged. Prints counts of what happened, as
 * JSON.
 */

#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "wire.h"

#define MAX_FILES	16
/* Device ids are consecutive, so id % SLOTS tells this many recent devices apart. */
#define SLOTS		4096

struct device {
	uint64_t id, seq, end_ns, busy_ns;
	bool gone;
};

static struct wire_ids ids;
static struct device devices[SLOTS];
static unsigned long seed, rounds, steady;
static atomic_int writers;
static atomic_ulong writes, reads, dumps;
static unsigned long samples, sleeps, added, removed;

static void rest(unsigned int *state)
{
	usleep(rand_r(state) % 20000);
}

/* Keep this thread to about a tenth of a CPU, or on a slow kernel it starves the writers. */
static void give_way(unsigned int *state)
{
	static __thread long before_us;
	struct timespec cpu;
	long now_us;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &cpu);
	now_us = cpu.tv_sec * 1000000 + cpu.tv_nsec / 1000;
	usleep(rand_r(state) % (18 * (now_us - before_us) + 1));
	before_us = now_us;
}

static void *write_values(void *arg)
{
	char *path = arg, *values = strchr(path, '=');
	unsigned int state = seed + strlen(path);
	unsigned long round;

	*values++ = '\0';
	for (round = 0; round < rounds; round++) {
		char list[128], *next = list, *value;

		/*
		 * A write may fail: another thread's write can remove the file or make it
		 * refuse.
		 */
		snprintf(list, sizeof(list), "%s", values);
		while ((value = strsep(&next, ","))) {
			rest(&state);
			writes += !write_setting(path, value);
		}
	}
	writers--;

	return NULL;
}

static void *read_file(void *path)
{
	unsigned int state = seed;
	char text[128];

	while (writers) {
		int fd = open(path, O_RDONLY | O_CLOEXEC);

		give_way(&state);
		if (fd >= 0) {
			reads += read(fd, text, sizeof(text)) > 0;
			close(fd);
		}
	}

	return NULL;
}

struct dump {
	unsigned long count;
	uint64_t last_id;
};

static void dumped(struct nlmsghdr *nlh, void *data)
{
	uint64_t id = wire_get(nlh, DRM_TELEMETRY_A_SAMPLE_ID);
	struct dump *dump = data;

	if (id <= dump->last_id)
		errx(1, "a dump repeats device %ju", (uintmax_t)id);
	dump->last_id = id;
	dump->count++;
}

static void *ask(void *unused)
{
	static struct wire_buffer buf;
	unsigned int state = seed;
	int fd = wire_open(0), ret;

	while (writers) {
		int cmd = dumps++ % 2 ? DRM_TELEMETRY_CMD_DEV_GET : DRM_TELEMETRY_CMD_SAMPLE_GET;
		int passer_by = wire_open(ids.sample);
		struct dump dump = {};

		wire_send(fd, ids.family, cmd, NLM_F_DUMP, NULL, 0);
		if (wire_reply(fd, &buf, dumped, &dump) || dump.count < steady)
			errx(1, "a dump failed, or had %lu devices", dump.count);

		wire_send_id(fd, ids.family, cmd, dump.last_id);
		ret = wire_reply(fd, &buf, NULL, NULL);
		if (ret && ret != -ENODEV)
			errx(1, "a query got %s", strerror(-ret));

		close(passer_by);
		give_way(&state);
	}

	return NULL;
}

static void check_sample(struct device *dev, struct nlmsghdr *nlh)
{
	uint64_t seq = wire_get(nlh, DRM_TELEMETRY_A_SAMPLE_SEQ);
	uint64_t end_ns = wire_get(nlh, DRM_TELEMETRY_A_SAMPLE_TIMESTAMP_NS);
	uint64_t window_ns = wire_get(nlh, DRM_TELEMETRY_A_SAMPLE_WINDOW_NS);
	uint64_t window_busy_ns = wire_get(nlh, DRM_TELEMETRY_A_SAMPLE_WINDOW_BUSY_NS);
	uint64_t busy_ns = wire_get(nlh, DRM_TELEMETRY_A_SAMPLE_BUSY_NS);

	if (window_busy_ns > window_ns)
		errx(1, "window %ju has no busy time, or too much", (uintmax_t)seq);
	if (dev->seq && (seq != dev->seq + 1 || end_ns - window_ns != dev->end_ns ||
			 busy_ns - window_busy_ns != dev->busy_ns))
		errx(1, "window %ju does not follow on from %ju", (uintmax_t)seq,
		     (uintmax_t)dev->seq);

	dev->seq = seq;
	dev->end_ns = end_ns;
	dev->busy_ns = busy_ns;
	samples++;
	sleeps += wire_get(nlh, DRM_TELEMETRY_A_SAMPLE_SUSPENDED) == 1;
}

static void check_notification(struct nlmsghdr *nlh)
{
	uint64_t id = wire_get(nlh, DRM_TELEMETRY_A_DEV_ID);
	struct device *dev = &devices[id % SLOTS];
	bool new = dev->id != id;

	if (new)
		*dev = (struct device) { .id = id };
	if (dev->gone)
		errx(1, "command %d for a device that was removed", wire_cmd(nlh));

	switch (wire_cmd(nlh)) {
	case DRM_TELEMETRY_CMD_DEV_ADD_NTF:
		if (!new)
			errx(1, "a device was heard of before it was added");
		added++;
		break;
	case DRM_TELEMETRY_CMD_DEV_DEL_NTF:
		dev->gone = true;
		removed++;
		break;
	case DRM_TELEMETRY_CMD_SAMPLE_NTF:
		check_sample(dev, nlh);
	}
}

static void subscribe(int fd)
{
	static struct wire_buffer buf;
	struct pollfd pfd = { .fd = fd, .events = POLLIN };
	bool last;
	int ret;

	do {
		last = !writers;
		poll(&pfd, 1, 100);
		while (!(ret = wire_notification(fd, &buf, MSG_DONTWAIT)))
			check_notification(&buf.first);
		if (ret != -EAGAIN)
			errx(1, "notifications were lost");
	} while (!last);
}

int main(int argc, char **argv)
{
	pthread_t threads[MAX_FILES + 1];
	int files = argc - 4, fd, i;

	if (files < 1 || files > MAX_FILES)
		errx(2, "usage: churn SEED ROUNDS STEADY [FILE=VALUE,VALUE... | FILE]...");

	seed = strtoul(argv[1], NULL, 10);
	rounds = strtoul(argv[2], NULL, 10);
	steady = strtoul(argv[3], NULL, 10);
	argv += 4;

	ids = wire_resolve();
	fd = wire_open(ids.mgmt);
	wire_option(fd, SOL_SOCKET, SO_RCVBUFFORCE, 64 << 20);
	wire_option(fd, SOL_NETLINK, NETLINK_ADD_MEMBERSHIP, ids.sample);

	for (i = 0; i < files; i++)
		writers += !!strchr(argv[i], '=');
	for (i = 0; i <= files; i++)
		if (pthread_create(&threads[i], NULL, i == files ? ask :
				   strchr(argv[i], '=') ? write_values : read_file, argv[i]))
			errx(1, "cannot start a thread");

	subscribe(fd);
	for (i = 0; i <= files; i++)
		pthread_join(threads[i], NULL);

	printf("{\"writes\":%lu,\"reads\":%lu,\"dumps\":%lu,", writes, reads, dumps);
	printf("\"samples\":%lu,\"sleeps\":%lu,\"added\":%lu,\"removed\":%lu}\n",
	       samples, sleeps, added, removed);

	return 0;
}
