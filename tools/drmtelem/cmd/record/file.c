// SPDX-License-Identifier: MIT
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/save.h"
#include "base/stop.h"
#include "base/write.h"
#include "cmd/record/file.h"

#define SYNC_NS (2 * NS_PER_S)

static void ignore(int signo)
{
}

/* The command's own output would end up among the lines, so it gets stderr instead. */
static int take_stdout(struct file *file)
{
	file->name = "standard output";
	file->fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	if (file->fd < 0 || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
		return fail("cannot write %s: %s", file->name, strerror(errno));
	return 0;
}

int file_prepare(struct file *file, const char *path)
{
	static const struct output_style json = { .format = FORMAT_JSON };
	struct stat old;

	*file = (struct file){ .name = path, .fd = -1, .synced_ns = now_ns() };
	/* Make a write past "ulimit -f" fail. SIG_IGN would too, but a child inherits that. */
	signal(SIGXFSZ, ignore);
	if (output_init(&file->out, &json, sample_fields, NULL, 0))
		return -1;
	if (!strcmp(path, "-"))
		return take_stdout(file);
	if (stat(path, &old) || S_ISREG(old.st_mode))
		return save_check(path);
	/* Opening a FIFO waits for its reader, so do that before the recording starts. */
	file->fd = save_open(path);
	return file->fd < 0 ? -1 : 0;
}

void file_open(struct file *file)
{
	if (file->fd < 0)
		file->fd = save_open(file->name);
	if (file->fd >= 0)
		return;
	warning("%s", failure());
	file->ended = true;
	file->failed = true;
}

static void end_with(struct file *file, int err)
{
	file->ended = true;
	if (err == EPIPE || file->failed)
		return;
	file->failed = true;
	warning("the recording ends early: cannot write %s: %s%s", file->name,
		err == EINTR ? "nothing reads it" : strerror(err), write_remedy(err));
}

void file_write(struct file *file, const struct event *event)
{
	struct buf *text = &file->out.text;

	text->len = 0;
	output_event(&file->out, event);
	while (!file->ended && write_whole(file->fd, text->data, text->len)) {
		int err = errno;

		file->interrupted |= err == EINTR && stop_clear_was_end();
		if (err != EINTR || file->interrupted)
			end_with(file, err);
	}

	/* Start the write-back, which Linux would put off for 30 s. fsync() would wait for it. */
	if (!file->ended && now_ns() - file->synced_ns >= SYNC_NS) {
		sync_file_range(file->fd, 0, 0, SYNC_FILE_RANGE_WRITE);
		file->synced_ns = now_ns();
	}
}

void file_close(struct file *file)
{
	/* A pipe or a terminal cannot be synced. */
	if (file->fd >= 0 && fsync(file->fd) && errno != EINVAL && errno != EROFS)
		end_with(file, errno);
	if (file->fd >= 0 && close(file->fd))
		end_with(file, errno);
	file->ended = true;
	output_free(&file->out);
}
