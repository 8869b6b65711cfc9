// SPDX-License-Identifier: MIT
/* drmtelem serve: Prometheus metrics over HTTP. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/stop.h"
#include "cmd/option.h"
#include "cmd/serve/listener.h"
#include "cmd/serve/pages.h"
#include "format/metrics.h"

#define DEFAULT_ADDRESS		"127.0.0.1:9226"
#define CONNECTIONS_LIMIT	4096
#define IDLE_LIMIT_S		3600
#define SERIES_LIMIT		100000
#define INTERVAL_LIMIT_S	3600
#define REQUEST_SIZE		((size_t)32 * 1024)
/* For the HTTP library, a scrape's netlink socket, and a connection to refuse. */
#define SPARE_DESCRIPTORS	4
/* For a scan of /proc, and for the children that wait for the fdinfo of one hung device. */
#define SCAN_DESCRIPTORS	72
/* MHD_run() takes each connection one step further. This many are enough to close one. */
#define CLOSING_STEPS		32

static const char help[] =
	"Usage: drmtelem serve [OPTION...]\n"
	"Serve the devices' metrics to Prometheus, at /metrics, and a health probe at\n"
	"/-/healthy.\n"
	"\nOptions:\n"
	HELP_DEVICE
	"      --listen ADDRESS:PORT\n"
	"                        where to listen (default: " DEFAULT_ADDRESS ")\n"
	"      --max-connections N\n"
	"                        refuse any more than N at a time (default: 64)\n"
	"      --idle-timeout TIME\n"
	"                        close a connection that is silent for TIME (default: 30s)\n"
	"      --cgroups         also export each cgroup's busy time and memory\n"
	"      --cgroup-series N\n"
	"                        sum what does not fit in N series (default: 1000)\n"
	"      --cgroup-interval TIME\n"
	"                        wait for TIME between scans of /proc (default: 2s)\n"
	"      --cgroup-expiry TIME\n"
	"                        keep a counter for TIME after its last process (default: 5m)\n"
	HELP_HELP
	"\nExamples:\n"
	"  drmtelem serve\n"
	"  drmtelem serve --listen 0.0.0.0:9226\n"
	"  sudo drmtelem serve --cgroups --cgroup-series 200\n";

enum {
	OPT_LISTEN = OPT_OWN,
	OPT_MAX_CONNECTIONS,
	OPT_IDLE_TIMEOUT,
	OPT_CGROUPS,
	OPT_CGROUP_SERIES,
	OPT_CGROUP_INTERVAL,
	OPT_CGROUP_EXPIRY,
};

struct server {
	const char *address;
	uint64_t max_connections, idle_s;

	int listener;
	int hangups;		/* an epoll set that reports the clients that have closed */
	struct MHD_Daemon *http;
	struct buf text;
	struct pages pages;
	struct cgroups cgroups;
};

static void parse_cgroup_option(struct cgroups *cgroups, int opt)
{
	if (opt == OPT_CGROUP_SERIES)
		cgroups->usage.series_limit = option_count("--cgroup-series", optarg);
	else if (opt == OPT_CGROUP_INTERVAL)
		cgroups->interval_ns = option_interval("--cgroup-interval", optarg);
	else
		cgroups->usage.expiry_ns = option_interval("--cgroup-expiry", optarg);
	if (cgroups->usage.series_limit > SERIES_LIMIT)
		die_usage("--cgroup-series is at most %d", SERIES_LIMIT);
	if (cgroups->interval_ns > INTERVAL_LIMIT_S * NS_PER_S)
		die_usage("--cgroup-interval is at most %ds", INTERVAL_LIMIT_S);
}

static void parse(struct server *server, int argc, char **argv)
{
	static const struct option longs[] = {
		{ "listen", required_argument, NULL, OPT_LISTEN },
		{ "max-connections", required_argument, NULL, OPT_MAX_CONNECTIONS },
		{ "idle-timeout", required_argument, NULL, OPT_IDLE_TIMEOUT },
		{ "cgroups", no_argument, NULL, OPT_CGROUPS },
		{ "cgroup-series", required_argument, NULL, OPT_CGROUP_SERIES },
		{ "cgroup-interval", required_argument, NULL, OPT_CGROUP_INTERVAL },
		{ "cgroup-expiry", required_argument, NULL, OPT_CGROUP_EXPIRY },
		OPTION_DEVICE, OPTION_HELP, {}
	};
	uint64_t idle_ns = 30 * NS_PER_S;
	bool needs_cgroups = false;
	int opt;

	while ((opt = option_next(argc, argv, "d:h", longs, help)) != -1) {
		if (opt == OPT_LISTEN)
			server->address = optarg;
		else if (opt == OPT_MAX_CONNECTIONS)
			server->max_connections = option_count("--max-connections", optarg);
		else if (opt == OPT_IDLE_TIMEOUT)
			idle_ns = option_interval("--idle-timeout", optarg);
		else if (opt == OPT_CGROUPS)
			server->pages.cgroups = &server->cgroups;
		else
			parse_cgroup_option(&server->cgroups, opt);
		needs_cgroups |= opt > OPT_CGROUPS;
	}
	if (needs_cgroups && !server->pages.cgroups)
		die_usage("--cgroup-series, --cgroup-interval and --cgroup-expiry need --cgroups");
	server->idle_s = (idle_ns - 1) / NS_PER_S + 1;
	if (server->max_connections > CONNECTIONS_LIMIT)
		die_usage("--max-connections is at most %d", CONNECTIONS_LIMIT);
	if (server->idle_s > IDLE_LIMIT_S)
		die_usage("--idle-timeout is at most %ds", IDLE_LIMIT_S);
}

/* Allow no more connections than there are descriptors for, so that each gets an answer. */
static void fit_descriptors(struct server *server)
{
	size_t spare = SPARE_DESCRIPTORS + (server->pages.cgroups ? SCAN_DESCRIPTORS : 0);
	size_t wanted = server->max_connections + spare, got;
	int *fds = xzalloc(wanted * sizeof(*fds));

	for (got = 0; got < wanted; got++) {
		fds[got] = fcntl(server->listener, F_DUPFD_CLOEXEC, 0);
		if (fds[got] < 0)
			break;
	}
	for (size_t i = 0; i < got; i++)
		close(fds[i]);
	free(fds);

	if (got <= spare)
		die("too few file descriptors to serve; raise 'ulimit -n'");
	server->max_connections = got - spare;
	if (got < wanted)
		warning("'ulimit -n' leaves room for only %zu connections", got - spare);
}

static void refuse(struct server *server, int fd)
{
	server->text.len = 0;
	buf_printf(&server->text,
		   "HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\nRetry-After: 1\r\n"
		   "Content-Type: text/plain\r\n\r\n"
		   "too many connections: the limit is %u; see --max-connections and 'ulimit -n'\n",
		   (unsigned int)server->max_connections);
	send(fd, server->text.data, server->text.len, 0);
	shutdown(fd, SHUT_WR);
	/* Closing with the request unread would reset the connection. */
	recv(fd, NULL, REQUEST_SIZE, MSG_TRUNC);
	close(fd);
}

/*
 * libmicrohttpd's epoll is edge-triggered, and after a short read it waits for the next
 * edge. So it misses a close that arrived together with the client's last bytes. Once it
 * has read those, shutdown() makes another edge.
 */
static void run_http(struct server *server)
{
	static struct epoll_event closed[CONNECTIONS_LIMIT];
	char byte;

	MHD_run(server->http);
	for (int i = epoll_wait(server->hangups, closed, CONNECTIONS_LIMIT, 0); i-- > 0;) {
		if (recv(closed[i].data.fd, &byte, 1, MSG_PEEK) > 0)
			continue;
		epoll_ctl(server->hangups, EPOLL_CTL_DEL, closed[i].data.fd, NULL);
		shutdown(closed[i].data.fd, SHUT_RD);
	}
}

/* Whether there is room for a connection, once those whose clients have gone are closed. */
static bool make_room(struct server *server)
{
	const union MHD_DaemonInfo *info;

	for (int step = 0; step < CLOSING_STEPS; step++) {
		info = MHD_get_daemon_info(server->http, MHD_DAEMON_INFO_CURRENT_CONNECTIONS);
		if (info->num_connections < server->max_connections)
			return true;
		run_http(server);
	}
	return false;
}

/* We accept connections ourselves: at its limit, libmicrohttpd would leave clients waiting. */
static void admit(struct server *server)
{
	struct epoll_event hangup = { .events = EPOLLRDHUP };
	struct sockaddr_storage peer;
	socklen_t len = sizeof(peer);
	int fd;

	fd = accept4(server->listener, (struct sockaddr *)&peer, &len, SOCK_NONBLOCK);
	if (fd < 0) {
		/* The machine is out of memory or files, and the socket stays readable. */
		if (errno != EAGAIN && errno != ECONNABORTED)
			sleep_ns(100 * NS_PER_MS);
		return;
	}
	hangup.data.fd = fd;
	if (!make_room(server))
		refuse(server, fd);
	else if (MHD_add_connection(server->http, fd, (struct sockaddr *)&peer, len) == MHD_YES)
		epoll_ctl(server->hangups, EPOLL_CTL_ADD, fd, &hangup);
}

static void serve(struct server *server)
{
	int http_fd = MHD_get_daemon_info(server->http, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
	struct pollfd fds[] = { { server->listener, POLLIN, 0 }, { http_fd, POLLIN, 0 } };

	while (!stop_requested()) {
		uint64_t deadline = server->pages.cgroups ? cgroups_step(&server->cgroups) : NEVER;
		unsigned long long wait_ms;
		int ready;

		if (MHD_get_timeout(server->http, &wait_ms) == MHD_YES)
			deadline = min_u64(deadline, now_ns() + wait_ms * NS_PER_MS);
		ready = poll(fds, ARRAY_SIZE(fds), timeout_ms(deadline));
		run_http(server);
		if (ready > 0 && fds[0].revents)
			admit(server);
	}
}

int main(int argc, char **argv)
{
	struct server server = {
		.address = DEFAULT_ADDRESS,
		.max_connections = 64,
		.cgroups = {
			.selector = &options.selector,
			.interval_ns = 2 * NS_PER_S,
			.usage = { .series_limit = 1000, .expiry_ns = 300 * NS_PER_S },
		},
	};

	parse(&server, argc, argv);
	signal(SIGPIPE, SIG_IGN);
	stop_on_interrupt();
	server.listener = listener_open(server.address);
	server.hangups = epoll_create1(EPOLL_CLOEXEC);
	fit_descriptors(&server);
	if (metrics_collect(&server.text, &options.selector, false))
		die_failed();

	server.http = MHD_start_daemon(MHD_USE_EPOLL | MHD_USE_NO_LISTEN_SOCKET, 0, NULL, NULL,
				       pages_answer, &server.pages,
				       MHD_OPTION_CONNECTION_LIMIT, CONNECTIONS_LIMIT,
				       MHD_OPTION_CONNECTION_TIMEOUT, (unsigned int)server.idle_s,
				       MHD_OPTION_CONNECTION_MEMORY_LIMIT, REQUEST_SIZE,
				       MHD_OPTION_END);
	if (!server.http || server.hangups < 0)
		die("cannot start the HTTP server: %s", strerror(errno));
	server.text.len = 0;
	listener_describe(&server.text, server.listener);
	warning("serving http://%s/metrics", buf_str(&server.text));

	serve(&server);

	MHD_stop_daemon(server.http);
	close(server.hangups);
	close(server.listener);
	cgroups_free(&server.cgroups);
	buf_free(&server.pages.text);
	buf_free(&server.text);
	return EXIT_SUCCESS;
}
