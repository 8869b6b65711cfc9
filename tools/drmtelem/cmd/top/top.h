/* SPDX-License-Identifier: MIT */
/* What is on the screen: a scene, and all that the user has chosen with the keys. */
#ifndef TOP_H
#define TOP_H

#include "cmd/top/list.h"
#include "cmd/top/replay.h"

enum dialog {
	DIALOG_NONE,
	DIALOG_FILTER,
	DIALOG_HELP,
	DIALOG_DETAILS,
	DIALOG_SORT,
	DIALOG_SIGNAL,
	DIALOG_CONFIRM,
};

struct top {
	struct scene scene;
	struct list list;
	struct replay *replay;		/* NULL if the figures are live */
	uint64_t interval_ns;

	const struct device *selected;
	size_t region;			/* the region to graph, modulo a device's count */
	bool in_list;			/* Up and Down select a client, not a device */
	bool zoomed, no_clients, only_list, paused, quit;

	enum dialog dialog;
	int choice;			/* in a menu; in a text, the rows that it is scrolled by */
	struct client target;		/* a copy of the client that the dialog is about */
	struct buf message;		/* shown until the next key */
	enum style message_style;
};

/* The selected device's place in the scene, or 0 if it is not there. */
static inline size_t selected_index(const struct top *top)
{
	for (size_t i = 0; i < top->scene.n_gpus; i++)
		if (top->scene.gpus[i]->dev == top->selected)
			return i;
	return 0;
}

static inline const struct gpu *selected_gpu(const struct top *top)
{
	return top->scene.n_gpus ? top->scene.gpus[selected_index(top)] : NULL;
}

/* Call this after a change to the scene, the zoom, the filter or the order. */
static inline void top_arrange(struct top *top)
{
	const struct gpu *gpu = selected_gpu(top);

	top->selected = top->selected ?: gpu ? gpu->dev : NULL;
	list_arrange(&top->list, &top->scene, top->zoomed && gpu ? gpu->dev : NULL);
}

/* Start a new message, to which the caller adds the text. */
static inline struct buf *top_message(struct top *top, enum style style)
{
	top->message.len = 0;
	top->message_style = style;
	return &top->message;
}

#endif
