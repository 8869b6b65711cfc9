// SPDX-License-Identifier: MIT
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <unistd.h>

#include "base/clock.h"
#include "sensors/kept.h"

#define RETRY_NS (5 * NS_PER_S)

static bool open_file(struct kept_file *file, const char *dir, const char *name)
{
	struct buf path = {};

	if (file->retry_ns && now_ns() < file->retry_ns)
		return false;
	buf_printf(&path, "%s/%s", dir, name);
	file->fd = open(buf_str(&path), O_RDONLY | O_CLOEXEC);
	file->is_open = file->fd >= 0;
	file->retry_ns = !file->is_open && errno == ENOENT ? now_ns() + RETRY_NS : 0;
	buf_free(&path);
	return file->is_open;
}

/* Returns the length, which is 0 after an error. */
static size_t read_start(struct kept_file *file, const char *dir, const char *name, char *data,
			 size_t size)
{
	ssize_t len = file->is_open ? pread(file->fd, data, size, 0) : -1;

	/* sysfs gives ENODEV once the file has been removed, and there may be a new one by now. */
	if (file->is_open && len < 0 && errno == ENODEV)
		kept_close(file);
	if (!file->is_open && open_file(file, dir, name))
		len = pread(file->fd, data, size, 0);
	return len > 0 ? len : 0;
}

bool kept_text(struct kept_file *file, const char *dir, const char *name, char text[ATTRIBUTE_SIZE])
{
	text[read_start(file, dir, name, text, ATTRIBUTE_SIZE - 1)] = '\0';
	*strchrnul(text, '\n') = '\0';
	return *text;
}

double kept_number(struct kept_file *file, const char *dir, const char *name)
{
	char text[ATTRIBUTE_SIZE];

	return kept_text(file, dir, name, text) ? sysfs_parse_number(text) : NAN;
}

/* It takes one read, so that all of the text is of the same moment. */
void kept_read(struct kept_file *file, const char *dir, const char *name, struct buf *text)
{
	text->len = 0;
	do {
		buf_reserve(text, ATTRIBUTE_SIZE);
		text->len = read_start(file, dir, name, text->data, text->room - 1);
	} while (text->len == text->room - 1);
}

void kept_close(struct kept_file *file)
{
	if (file->is_open)
		close(file->fd);
	*file = (struct kept_file){};
}
