/* SPDX-License-Identifier: MIT */
/* Text about clients, for the tables of "clients" and "top". */
#ifndef DESCRIBE_H
#define DESCRIBE_H

#include "procs/clients.h"

/* Add a line to @notes for each reason why processes may be missing. */
void clients_explain(const struct clients *clients, struct buf *notes);

/* Add a line for each way in which the budget is slowing scans that should be @usual_ns apart. */
void clients_explain_slow(const struct clients *clients, uint64_t usual_ns, struct buf *notes);

/* Print the same as warnings: at first, and again whenever the delay has doubled. */
void clients_warn_slow(struct clients *clients, uint64_t usual_ns);

/* Print each line of @notes as a warning, and free it. */
void warn_notes(struct buf *notes);

/* Add a line for each reason why @dev's clients lack figures. Returns whether it has clients. */
bool clients_explain_device(const struct clients *clients, const struct device *dev,
			    struct buf *notes);

/* Add "render 40.0%, copy 2.0%" or "vram 1.5GiB", escaped. Unused parts are left out. */
void client_engines(struct buf *buf, const struct client *client);
void client_regions(struct buf *buf, const struct client *client);

/* Add @command, unescaped, with only the last part of each path in it. */
void client_without_directories(struct buf *buf, const char *command);

/* Add @command, unescaped. If it is longer than @width bytes, drop its directories and cut it. */
void client_command(struct buf *buf, const char *command, size_t width);

#endif
