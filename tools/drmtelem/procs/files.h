/* SPDX-License-Identifier: MIT */
/* The open DRM files that one scan has found, and their work since the scan before. */
#ifndef FILES_H
#define FILES_H

#include "lib/fdinfo.h"
#include "procs/holders.h"

/* One struct drm_file in the kernel. Several descriptors and processes may share it. */
struct open_file {
	struct device *dev;
	struct holders holders;
	const struct descriptor *owner;	/* one of @holders, for the caller to choose */
	struct fdinfo info;
	uint64_t read_ns, window_ns;	/* when @info was read, and the time since the last read */
	bool lost_engine;		/* its fdinfo has stopped naming an engine at some time */
	bool idle;			/* the last scan had it too, and it shows no work since */
};

/* Starts zeroed, and ends with files_free(). */
struct open_files {
	struct open_file *at;
	size_t count;

	/* Private. */
	void *by_id;			/* a tree for tsearch() */
	uint64_t next_id;		/* above each id in this scan and the earlier ones */
};

/* Fill @files from @walk, whose readings are done. @before are the files of the last scan. */
void files_collect(struct open_files *files, const struct open_files *before,
		   const struct proc_walk *walk, const struct source *src);

/*
 * Find @file's work since @before, the files of the scan at @before_ns. Unless @may_be_new,
 * that scan may have missed the file although it was open.
 */
void file_measure(struct open_file *file, const struct open_files *before, uint64_t before_ns,
		  bool may_be_new);

/*
 * If all of @dev's files are idle, reuse their fdinfo until its idle period ends. Periods count
 * from the clock's zero, so that programs which watch the same device all pause together.
 */
void files_let_sleep(const struct open_files *files, const struct proc_walk *walk,
		     const struct device *dev);
void files_free(struct open_files *files);

#endif
