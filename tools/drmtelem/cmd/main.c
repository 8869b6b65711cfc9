// SPDX-License-Identifier: MIT
/* Finds the command and runs it. */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <nss.h>
#endif

#include "base/buf.h"
#include "base/error.h"
#include "base/write.h"
#include "cmd/commands.h"

struct command {
	const char *name;
	const char *summary;
	int (*run)(int argc, char **argv);
	const char *needs;	/* if @run is NULL: the library that its separate program needs */
};

static const struct command commands[] = {
	{ "list", "list the devices and what each reports", cmd_list, NULL },
	{ "get", "print the current load, frequency and memory use", cmd_get, NULL },
	{ "watch", "print or record every sample as it arrives", cmd_watch, NULL },
	{ "wait", "wait for a condition on load, memory or sleep, or claim a GPU", cmd_wait, NULL },
	{ "record", "record a command's run, with the CPUs, clients and marks", cmd_record, NULL },
	{ "stat", "summarize a command's run or a recording, or compare several", cmd_stat, NULL },
	{ "plot", "draw a recording, or several overlaid", NULL, "gnuplot (gnuplot-nox)" },
	{ "clients", "list the processes that use each device", cmd_clients, NULL },
	{ "top", "show live graphs and the processes", NULL, "ncursesw (libncurses-dev)" },
	{ "metrics", "print Prometheus metrics once", cmd_metrics, NULL },
	{ "serve", "serve Prometheus metrics over HTTP", NULL,
	  "libmicrohttpd (libmicrohttpd-dev)" },
	{ "perfetto", "write a Perfetto trace, to view beside a trace of the CPU", NULL,
	  "protobuf-c (libprotobuf-c-dev and protobuf-c-compiler)" },
};

static void describe(struct buf *text)
{
	buf_puts(text,
		 "Usage: drmtelem COMMAND [OPTION...]\n"
		 "Show the load, frequency and memory use of GPUs, without waking them.\n"
		 "\nCommands:\n");
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		buf_printf(text, "  %-10s%s\n", commands[i].name, commands[i].summary);
	buf_puts(text,
		 "\nOptions:\n"
		 "  -h, --help      show this text; each command has a --help too\n"
		 "  -V, --version   show the version\n"
		 "\nExamples:\n"
		 "  drmtelem get\n"
		 "  drmtelem record -o run.jsonl -- ./game\n"
		 "  drmtelem wait --load-below 10 --for 2s\n"
		 "  drmtelem stat -- ./bench\n");
}

/* Run drmtelem-COMMAND from ../libexec/drmtelem, so that any prefix works, or else from PATH. */
static NORETURN void run_program(const struct command *command, char **argv)
{
	char *self = realpath("/proc/self/exe", NULL);
	struct buf name = {}, path = {};

	buf_printf(&name, "drmtelem-%s", command->name);
	argv[0] = name.data;
	errno = ENOENT;
	if (self) {
		*strrchr(self, '/') = '\0';
		buf_printf(&path, "%s/../libexec/drmtelem/%s", self, name.data);
		execv(path.data, argv);
	}
	if (errno == ENOENT)
		execvp(name.data, argv);
	/* EACCES may only mean that a directory on PATH cannot be searched. */
	if (errno != ENOENT && errno != EACCES)
		die("cannot run %s: %s", name.data, strerror(errno));
	die("%s is not installed; install %s, then build and install drmtelem again", name.data,
	    command->needs);
}

static void ignore(int signo)
{
}

static int run(int argc, char **argv)
{
	struct buf names = {};

	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		if (strcmp(argv[0], commands[i].name) != 0)
			continue;
		if (!commands[i].run)
			run_program(&commands[i], argv);
		/* Make writes fail with EPIPE, but let a child inherit what we inherited. */
		if (signal(SIGPIPE, ignore) == SIG_IGN)
			signal(SIGPIPE, SIG_IGN);
		return commands[i].run(argc, argv);
	}

	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		buf_printf(&names, "%s%s", i ? ", " : "", commands[i].name);
	fail("unknown command '%s'; choose from %s", argv[0], buf_str(&names));
	buf_free(&names);
	die_usage("%s", failure());
}

static bool is_option(const char *arg, const char *word, const char *letter)
{
	return !strcmp(arg, word) || !strcmp(arg, word + 2) || !strcmp(arg, letter);
}

/* A static glibc crashes in NSS modules such as systemd's, so take users from /etc/passwd alone. */
static void avoid_nss_if_static(void)
{
#ifdef __GLIBC__
	if (!getauxval(AT_BASE))
		__nss_configure_lookup("passwd", "files");
#endif
}

int main(int argc, char **argv)
{
	char help[] = "--help";
	struct buf text = {};

	avoid_nss_if_static();
	if (argc < 2)
		die_usage("no command given; try 'drmtelem get', or see 'drmtelem --help'");
	if (argc > 2 && is_option(argv[1], help, "-h"))
		return run(2, (char *[]){ argv[2], help, NULL });

	if (is_option(argv[1], help, "-h"))
		describe(&text);
	else if (is_option(argv[1], "--version", "-V"))
		buf_puts(&text, "drmtelem " VERSION "\n");
	else
		return run(argc - 1, argv + 1);
	buf_print(&text);
	buf_free(&text);
	return EXIT_SUCCESS;
}
