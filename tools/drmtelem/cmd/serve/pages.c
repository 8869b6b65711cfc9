// SPDX-License-Identifier: MIT
#include "base/error.h"
#include "cmd/option.h"
#include "cmd/serve/pages.h"
#include "format/metrics.h"

static enum MHD_Result respond(struct MHD_Connection *connection, unsigned int status,
			       const char *body)
{
	struct MHD_Response *response;
	enum MHD_Result result;

	response = MHD_create_response_from_buffer(strlen(body), (char *)body,
						   MHD_RESPMEM_MUST_COPY);
	if (!response)
		return MHD_NO;
	MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE,
				"text/plain; version=0.0.4; charset=utf-8");
	MHD_add_response_header(response, MHD_HTTP_HEADER_ALLOW, "GET, HEAD");
	result = MHD_queue_response(connection, status, response);
	MHD_destroy_response(response);
	return result;
}

static enum MHD_Result respond_failure(struct pages *pages, struct MHD_Connection *connection)
{
	pages->text.len = 0;
	buf_printf(&pages->text, "%s\n", failure());
	return respond(connection, MHD_HTTP_SERVICE_UNAVAILABLE, buf_str(&pages->text));
}

/* A failure is logged when it starts, not at every scrape. */
static enum MHD_Result scrape(struct pages *pages, struct MHD_Connection *connection)
{
	bool was_failing = pages->failing;

	pages->text.len = 0;
	pages->failing = metrics_collect(&pages->text, &options.selector, true) != 0;
	if (pages->failing) {
		if (!was_failing)
			warning("%s", failure());
		return respond_failure(pages, connection);
	}
	if (pages->cgroups)
		cgroups_print(&pages->text, pages->cgroups);
	return respond(connection, MHD_HTTP_OK, buf_str(&pages->text));
}

/* Opening a source lists the devices, but takes no sample of any. */
static enum MHD_Result probe(struct pages *pages, struct MHD_Connection *connection)
{
	struct live_options live = { .selector = &options.selector, .may_match_nothing = true };
	struct source *src = source_live(&live);

	if (!src)
		return respond_failure(pages, connection);
	source_close(src, NULL);
	return respond(connection, MHD_HTTP_OK, "healthy\n");
}

enum MHD_Result pages_answer(void *data, struct MHD_Connection *connection, const char *url,
			     const char *method, const char *version, const char *upload,
			     size_t *upload_len, void **state)
{
	if (strcmp(method, MHD_HTTP_METHOD_GET) != 0 && strcmp(method, MHD_HTTP_METHOD_HEAD) != 0)
		return respond(connection, MHD_HTTP_METHOD_NOT_ALLOWED, "only GET and HEAD work\n");
	if (*upload_len)
		return MHD_NO;
	/* The first call brings only the headers. Answering it would close the connection. */
	if (!*state) {
		*state = data;
		return MHD_YES;
	}
	if (!strcmp(url, "/metrics"))
		return scrape(data, connection);
	if (!strcmp(url, "/-/healthy"))
		return probe(data, connection);
	return respond(connection, strcmp(url, "/") != 0 ? MHD_HTTP_NOT_FOUND : MHD_HTTP_OK,
		       "drmtelem " VERSION ": see /metrics and /-/healthy\n");
}
