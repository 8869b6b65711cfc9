// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdlib.h>

#include "cmd/top/scene.h"

void scene_clear(struct scene *scene)
{
	for (size_t i = 0; i < scene->n_gpus; i++)
		gpu_free(scene->gpus[i]);
	for (size_t i = 0; i < scene->n_clients; i++)
		client_release(&scene->clients[i]);
	free(scene->gpus);
	free(scene->clients);
	free(scene->mark);
	buf_free(&scene->notes);
	*scene = (struct scene){
		.time_ns = UNKNOWN,
		.cpu_percent = NAN,
		.busiest_percent = NAN,
		.busiest_hz = UNKNOWN,
	};
}

/* GPUs go before accelerators. */
static int by_name(const struct device *x, const struct device *y)
{
	return (x->accel_minor != UNKNOWN) - (y->accel_minor != UNKNOWN) ?:
	       strverscmp(x->name, y->name) ?: device_compare(x, y);
}

void scene_add_gpu(struct scene *scene, struct gpu *gpu)
{
	size_t at = scene->n_gpus++;

	scene->gpus = xreallocarray(scene->gpus, scene->n_gpus, sizeof(void *));
	for (; at && by_name(scene->gpus[at - 1]->dev, gpu->dev) > 0; at--)
		scene->gpus[at] = scene->gpus[at - 1];
	scene->gpus[at] = gpu;
}

struct client *scene_add_client(struct scene *scene)
{
	scene->clients = xreallocarray(scene->clients, scene->n_clients + 1, sizeof(struct client));
	return &scene->clients[scene->n_clients++];
}
