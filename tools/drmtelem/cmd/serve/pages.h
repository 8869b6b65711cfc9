/* SPDX-License-Identifier: MIT */
/* The answer to each HTTP request. */
#ifndef PAGES_H
#define PAGES_H

#include <microhttpd.h>

#include "cmd/serve/cgroups.h"

struct pages {
	const struct cgroups *cgroups;	/* NULL without --cgroups */
	struct buf text;
	bool failing;
};

/* libmicrohttpd's MHD_AccessHandlerCallback. @data is a struct pages. */
enum MHD_Result pages_answer(void *data, struct MHD_Connection *connection, const char *url,
			     const char *method, const char *version, const char *upload,
			     size_t *upload_len, void **state);

#endif
