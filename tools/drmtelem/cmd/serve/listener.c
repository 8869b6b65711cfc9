// SPDX-License-Identifier: MIT
#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/error.h"
#include "base/units.h"
#include "cmd/serve/listener.h"

/* Returns the socket, or -1 with errno set. */
static int listen_at(const struct addrinfo *at)
{
	int fd = socket(at->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
	int on = 1, off = 0, err;

	if (fd < 0)
		return -1;
	setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
	if (at->ai_family == AF_INET6)
		setsockopt(fd, IPPROTO_IPV6, IPV6_V6ONLY, &off, sizeof(off));
	if (!bind(fd, at->ai_addr, at->ai_addrlen) && !listen(fd, SOMAXCONN))
		return fd;
	err = errno;
	close(fd);
	errno = err;
	return -1;
}

static const char *remedy(int err)
{
	if (err == EADDRINUSE)
		return "stop what listens there, or give --listen another port";
	if (err == EACCES)
		return "give --listen a port above 1023";
	return "give --listen an address of this machine";
}

static struct addrinfo *resolve(const char *where)
{
	struct addrinfo hints = { .ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV }, *found;
	const char *colon = strrchr(where, ':');
	size_t len = colon ? colon - where : 0;
	bool bracketed = len > 2 && where[0] == '[' && where[len - 1] == ']';
	struct buf host = {};
	uint64_t port;
	int err;

	if (!colon || parse_count(colon + 1, &port) || port > UINT16_MAX ||
	    (!bracketed && memchr(where, ':', len)))
		die_usage("bad address '%s' for --listen; write it like 0.0.0.0:9226 or [::1]:9226",
			  where);
	buf_add(&host, where + bracketed, len - 2 * bracketed);
	/* As with other exporters, ":9226" is every interface. */
	err = getaddrinfo(len ? buf_str(&host) : "0.0.0.0", colon + 1, &hints, &found);
	if (err)
		die("cannot look up '%s': %s; %s", buf_str(&host), gai_strerror(err), remedy(0));
	buf_free(&host);
	return found;
}

int listener_open(const char *where)
{
	struct addrinfo *found = resolve(where);
	int fd = -1, err = 0;

	for (const struct addrinfo *at = found; at && fd < 0; at = at->ai_next) {
		fd = listen_at(at);
		err = errno;
	}
	freeaddrinfo(found);
	if (fd < 0)
		die("cannot listen on %s: %s; %s", where, strerror(err), remedy(err));
	return fd;
}

void listener_describe(struct buf *buf, int fd)
{
	char host[NI_MAXHOST], port[NI_MAXSERV];
	struct sockaddr_storage address;
	socklen_t len = sizeof(address);

	if (getsockname(fd, (struct sockaddr *)&address, &len) ||
	    getnameinfo((struct sockaddr *)&address, len, host, sizeof(host), port, sizeof(port),
			NI_NUMERICHOST | NI_NUMERICSERV))
		die("cannot tell which port was opened");
	buf_printf(buf, strchr(host, ':') ? "[%s]:%s" : "%s:%s", host, port);
}
