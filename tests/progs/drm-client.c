// SPDX-License-Identifier: GPL-2.0-only
/*
 * A DRM client that does what its arguments say, in order:
 *
 *   open PATH, open-ro PATH   open a device node; later steps use it
 *   dumb BYTES                make a dumb buffer (a multiple of 4096)
 *   qxl BYTES                 make a buffer in qxl's VRAM
 *   import PATH               export the last buffer, open PATH and import it
 *   free                      close the last buffer
 *   dup                       duplicate the descriptor
 *   name TEXT                 set the process's name
 *   run COMMAND               run a shell command, and fail if it does
 *   pause                     print "ready" and wait to be killed
 *   end-leader                wait to be killed in a new thread, and end the main one
 */

#include <err.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <libdrm/drm.h>
#include <libdrm/qxl_drm.h>

static int fd = -1;
static __u32 handle;

static int must(int ret, const char *what)
{
	if (ret < 0)
		err(1, "%s", what);

	return ret;
}

static void make_dumb(unsigned long bytes)
{
	struct drm_mode_create_dumb dumb = { .width = 1024, .bpp = 32, .height = bytes / 4096 };

	must(ioctl(fd, DRM_IOCTL_MODE_CREATE_DUMB, &dumb), "dumb");
	handle = dumb.handle;
}

static void make_qxl(unsigned long bytes)
{
	struct drm_qxl_alloc alloc = { .size = bytes };

	must(ioctl(fd, DRM_IOCTL_QXL_ALLOC, &alloc), "qxl");
	handle = alloc.handle;
}

static void import(const char *path)
{
	struct drm_prime_handle prime = { .handle = handle, .flags = DRM_CLOEXEC };

	must(ioctl(fd, DRM_IOCTL_PRIME_HANDLE_TO_FD, &prime), "export");
	fd = must(open(path, O_RDWR | O_CLOEXEC), path);
	must(ioctl(fd, DRM_IOCTL_PRIME_FD_TO_HANDLE, &prime), "import");
	close(prime.fd);
	handle = prime.handle;
}

static void *wait_for_kill(void *unused)
{
	pause();
	return NULL;
}

static void end_main_thread(void)
{
	pthread_t thread;

	if (pthread_create(&thread, NULL, wait_for_kill, NULL))
		errx(1, "cannot start a thread");
	pthread_exit(NULL);
}

static void step_with(const char *step, const char *arg)
{
	if (!strcmp(step, "open"))
		fd = must(open(arg, O_RDWR | O_CLOEXEC), arg);
	else if (!strcmp(step, "open-ro"))
		fd = must(open(arg, O_RDONLY | O_CLOEXEC), arg);
	else if (!strcmp(step, "dumb"))
		make_dumb(strtoul(arg, NULL, 0));
	else if (!strcmp(step, "qxl"))
		make_qxl(strtoul(arg, NULL, 0));
	else if (!strcmp(step, "import"))
		import(arg);
	else if (!strcmp(step, "name"))
		must(prctl(PR_SET_NAME, arg), step);
	else if (strcmp(step, "run") != 0)
		errx(2, "unknown step '%s'", step);
	else if (system(arg)) /* NOLINT(cert-env33-c): a shell is what is asked for */
		errx(1, "failed: %s", arg);
}

int main(int argc, char **argv)
{
	int i;

	for (i = 1; i < argc; i++) {
		const char *step = argv[i];

		if (!strcmp(step, "free")) {
			struct drm_gem_close gem = { .handle = handle };

			must(ioctl(fd, DRM_IOCTL_GEM_CLOSE, &gem), step);
		} else if (!strcmp(step, "dup")) {
			must(dup(fd), step);
		} else if (!strcmp(step, "end-leader")) {
			end_main_thread();
		} else if (!strcmp(step, "pause")) {
			dprintf(STDOUT_FILENO, "ready\n");
			pause();
		} else if (++i < argc) {
			step_with(step, argv[i]);
		} else {
			errx(2, "'%s' needs an argument", step);
		}
	}

	return 0;
}
