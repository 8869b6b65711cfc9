// SPDX-License-Identifier: MIT
/* The kernel caches the ids that are read here. Reading "config" would wake the device. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/buf.h"
#include "sensors/model.h"
#include "sensors/sysfs.h"

/* Where Debian, where Fedora and Arch, and where SUSE keep the PCI database */
static const char *const databases[] = {
	"/usr/share/misc/pci.ids", "/usr/share/hwdata/pci.ids", "/usr/share/pci.ids",
};

/* Part of the database. It has a line for each vendor, device and subsystem, indented by tabs. */
struct lines {
	const char *start, *end;
};

static const char *line_end(const char *line, const struct lines *lines)
{
	return memchr(line, '\n', lines->end - line) ?: lines->end;
}

/*
 * Find the entry whose line starts with @key, which starts with a newline. Returns its name
 * or NULL, and narrows @lines to the entry's children.
 */
static char *find_entry(struct lines *lines, const char *key)
{
	const char *name = memmem(lines->start, lines->end - lines->start, key, strlen(key));
	size_t depth = strspn(key + 1, "\t");
	const char *at;

	if (!name)
		return NULL;
	name += strlen(key);
	lines->start = line_end(name, lines);
	for (at = lines->start; (size_t)(lines->end - at) > depth + 1; at = line_end(at + 1, lines))
		if (at[1] != '#' && at[1] != '\n' && at[depth + 1] != '\t')
			break;
	lines->end = at;
	return must(strndup(name, lines->start - name));
}

/* Of "Navi 21 [Radeon RX 6800]", keep the product and drop the chip. */
static void keep_product(char *name)
{
	char *open = strchr(name, '['), *close = open ? strchr(open, ']') : NULL;

	if (close && close > open + 1 && !close[1]) {
		*close = '\0';
		memmove(name, open + 1, close - open);
	}
}

/* A subsystem may be a card, "Radeon RX 580 Armor", or only the laptop that the chip is in. */
static bool names_card(const char *subsystem, const char *product)
{
	return subsystem && memmem(subsystem, strlen(subsystem), product, strcspn(product, " "));
}

static char *look_up(struct lines lines, const char *dir)
{
	static const char *const files[] = {
		"vendor", "device", "subsystem_vendor", "subsystem_device"
	};
	char ids[ARRAY_SIZE(files)][ATTRIBUTE_SIZE], key[32], *product, *card;

	/* Each file has "0x" and four digits. */
	for (size_t i = 0; i < ARRAY_SIZE(files); i++)
		if (!sysfs_text(dir, files[i], ids[i]) || strlen(ids[i]) != 6)
			strcpy(ids[i], "0xnone");

	snprintf(key, sizeof(key), "\n%.4s  ", ids[0] + 2);
	product = find_entry(&lines, key);
	if (!product)
		return NULL;
	free(product);
	snprintf(key, sizeof(key), "\n\t%.4s  ", ids[1] + 2);
	product = find_entry(&lines, key);
	if (!product)
		return NULL;
	keep_product(product);

	snprintf(key, sizeof(key), "\n\t\t%.4s %.4s  ", ids[2] + 2, ids[3] + 2);
	card = find_entry(&lines, key);
	if (card)
		keep_product(card);
	if (names_card(card, product)) {
		free(product);
		return card;
	}
	free(card);
	return product;
}

/* The file has over a megabyte, and "serve" comes here at each scrape. So map it and search. */
static char *pci_model(const char *dir)
{
	char *text = MAP_FAILED, *model;
	struct stat file;
	int fd = -1;

	for (size_t i = 0; fd < 0 && i < ARRAY_SIZE(databases); i++)
		fd = open(databases[i], O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return NULL;
	if (!fstat(fd, &file))
		text = mmap(NULL, file.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
	close(fd);
	if (text == MAP_FAILED)
		return NULL;
	model = look_up((struct lines){ text, text + file.st_size }, dir);
	munmap(text, file.st_size);
	return model;
}

const char *sensors_model(struct device *dev)
{
	char *dir = dev->model ? NULL : sysfs_parent(dev);
	char compatible[ATTRIBUTE_SIZE];
	struct buf product = {};

	if (!dir)
		return dev->model;
	/* A virtio device has ids of its own kind. The product is its transport. */
	buf_printf(&product, "%s%s", dir, sysfs_on_bus(dir, "virtio") ? "/.." : "");
	if (sysfs_on_bus(buf_str(&product), "pci"))
		dev->model = pci_model(buf_str(&product));
	/* The property is a list of strings, of which the first is the most specific. */
	else if (sysfs_text(buf_str(&product), "of_node/compatible", compatible))
		dev->model = xstrdup(compatible);
	buf_free(&product);
	free(dir);
	return dev->model;
}

void sensors_models(const struct source *src)
{
	struct device *dev;

	for (size_t i = 0; (dev = source_device(src, i)); i++)
		sensors_model(dev);
}
