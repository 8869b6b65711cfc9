// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "procs/proc.h"

#define READ_SIZE	4096
#define STAT_STATE	3		/* a field of /proc/PID/stat */

bool proc_read_file(struct buf *text, const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t len;

	if (fd < 0)
		return false;
	do {
		buf_reserve(text, READ_SIZE);
		len = read(fd, text->data + text->len, READ_SIZE);
		text->len += len > 0 ? len : 0;
	} while (len > 0 && text->len < READING_LIMIT);
	close(fd);
	return len >= 0;
}

/* A short file without its last newline, to be freed, or NULL. */
static PRINTF(1, 2) char *read_short(const char *path_format, ...)
{
	char path[READING_PATH_SIZE], *copy = NULL;
	struct buf text = {};
	va_list args;

	va_start(args, path_format);
	vsnprintf(path, sizeof(path), path_format, args);
	va_end(args);
	if (proc_read_file(&text, path) && text.len)
		copy = must(strndup(text.data, text.len - 1));
	buf_free(&text);
	return copy;
}

char *proc_name(pid_t pid)
{
	return read_short("/proc/%d/comm", pid);
}

char *proc_words(const struct reading *reading)
{
	size_t len = reading->done_ns ? reading->text.len : 0;
	char *words;

	while (len && !reading->text.data[len - 1])
		len--;
	words = len ? xzalloc(len + 1) : NULL;
	for (size_t i = 0; i < len; i++)
		words[i] = (char)(reading->text.data[i] ?: ' ');
	return words;
}

/* Each line is "ID:CONTROLLERS:PATH". Use systemd's v1 hierarchy, v2, or else the first line. */
char *proc_cgroup(struct reading *reading)
{
	const char *text = buf_str(&reading->text);
	const char *at = strstr(text, ":name=systemd:/") ?: strstr(text, "::/") ?: text;

	at = strchr(at, '/');
	return at ? must(strndup(at, strcspn(at, "\n"))) : NULL;
}

/* Field 2 is the name in brackets, and may hold brackets and spaces itself. */
static const char *stat_field(const char *stat, int field)
{
	const char *at = stat ? strrchr(stat, ')') : NULL;

	for (int i = 2; at && i < field; i++)
		at = strchr(at + 1, ' ');
	return at ? at + 1 : "";
}

uint64_t proc_stat_parse(const char *stat, enum proc_stat field)
{
	const char *text = stat_field(stat, field);

	return *text ? strtoull(text, NULL, 10) : UNKNOWN;
}

char *proc_stat_text(pid_t pid)
{
	return read_short("/proc/%d/stat", pid);
}

uint64_t proc_stat(pid_t pid, enum proc_stat field)
{
	char *stat = proc_stat_text(pid);
	uint64_t number = proc_stat_parse(stat, field);

	free(stat);
	return number;
}

bool proc_stat_is_zombie(const char *stat)
{
	return *stat_field(stat, STAT_STATE) == 'Z';
}

char *proc_stat_name(const char *stat)
{
	const char *start = stat ? strchr(stat, '(') : NULL;
	const char *end = start ? strrchr(start, ')') : NULL;

	return end ? must(strndup(start + 1, end - start - 1)) : NULL;
}

int proc_next_number(DIR *dir, ino_t *inode)
{
	const struct dirent *entry;

	while ((entry = readdir(dir))) {
		if (entry->d_name[0] < '0' || entry->d_name[0] > '9')
			continue;
		if (inode)
			*inode = entry->d_ino;
		return (int)strtol(entry->d_name, NULL, 10);
	}
	return -1;
}
