/* SPDX-License-Identifier: MIT */
#ifndef DRMTELEM_H
#define DRMTELEM_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * DOC: Overview
 *
 * libdrmtelem reads the load, frequency and memory use of DRM devices from the
 * kernel's drm-telemetry netlink family. It opens no device node, wakes no
 * device, never prints and never exits.
 *
 * A function that can fail returns 0 or a negative errno, and leaves a sentence
 * in drmtelem_error(). These have a meaning of their own:
 *
 * - ``-EPROTONOSUPPORT``: the kernel has no drm-telemetry family, and could not
 *   load the module drm_telemetry.
 * - ``-EPERM``: the parameter telemetry_access, of drm or of drm_telemetry,
 *   refuses the caller.
 * - ``-ENODEV``: the device is gone.
 *
 * A context, with all that comes from it, is for one thread at a time.
 * Contexts share nothing.
 *
 * Numbers are read by key. A number that the device does not report, or whose
 * key is newer than the library, is DRMTELEM_UNKNOWN.
 */

#define DRMTELEM_UNKNOWN UINT64_MAX

struct drmtelem;
struct drmtelem_device;
struct drmtelem_sample;
struct drmtelem_event;

/**
 * drmtelem_new() - Make a context
 *
 * It has no devices until drmtelem_scan() or drmtelem_subscribe().
 *
 * Return: the context, or NULL when out of memory.
 */
struct drmtelem *drmtelem_new(void);

/**
 * drmtelem_free() - Free a context with its devices, samples and events
 * @ctx: the context, or NULL
 */
void drmtelem_free(struct drmtelem *ctx);

/**
 * drmtelem_error() - Explain the last failure
 * @ctx: the context
 *
 * Return: one line without a newline, with the kernel's reason if it gave one.
 */
const char *drmtelem_error(const struct drmtelem *ctx);

/**
 * drmtelem_scan() - Bring the list of devices up to date
 * @ctx: the context
 *
 * The list is never partial. A device that is still there keeps its address.
 * One that is gone is freed: at once, or in a subscribed context after its
 * DRMTELEM_EVENT_REMOVED. A subscriber need not call this.
 *
 * Return: 0 or a negative errno; -EBUSY if devices kept coming and going.
 */
int drmtelem_scan(struct drmtelem *ctx);

/**
 * drmtelem_device_at() - Walk the list of devices
 * @ctx: the context
 * @index: counts from 0, in the order of the devices' ids
 *
 * Return: the device, or NULL past the last.
 */
struct drmtelem_device *drmtelem_device_at(const struct drmtelem *ctx, size_t index);

/**
 * enum drmtelem_device_key - The numbers that describe a device
 * @DRMTELEM_DEVICE_ID: the kernel's id, which is new each time it is plugged in
 * @DRMTELEM_DEVICE_PRIMARY_MINOR: the N of /dev/dri/cardN
 * @DRMTELEM_DEVICE_RENDER_MINOR: the N of /dev/dri/renderDN
 * @DRMTELEM_DEVICE_ACCEL_MINOR: the N of /dev/accel/accelN
 * @DRMTELEM_DEVICE_PERIOD_NS: the nominal length of a window
 * @DRMTELEM_DEVICE_FREQ_MIN_HZ: the hardware's lowest frequency
 * @DRMTELEM_DEVICE_FREQ_MAX_HZ: the hardware's highest frequency
 */
enum drmtelem_device_key {
	DRMTELEM_DEVICE_ID = 1,
	DRMTELEM_DEVICE_PRIMARY_MINOR,
	DRMTELEM_DEVICE_RENDER_MINOR,
	DRMTELEM_DEVICE_ACCEL_MINOR,
	DRMTELEM_DEVICE_PERIOD_NS,
	DRMTELEM_DEVICE_FREQ_MIN_HZ,
	DRMTELEM_DEVICE_FREQ_MAX_HZ,
};

/**
 * drmtelem_device_get() - Read one of a device's numbers
 * @dev: the device
 * @key: which one
 *
 * Return: the number, or DRMTELEM_UNKNOWN.
 */
uint64_t drmtelem_device_get(const struct drmtelem_device *dev, enum drmtelem_device_key key);

/**
 * drmtelem_device_name() - Name a device after its first node
 * @dev: the device
 *
 * Return: a name such as "card0", "renderD128" or "accel0"; never NULL.
 */
const char *drmtelem_device_name(const struct drmtelem_device *dev);

/**
 * drmtelem_device_driver() - Name a device's driver
 * @dev: the device
 *
 * Return: the name as the driver gave it, which may hold any byte; or NULL.
 */
const char *drmtelem_device_driver(const struct drmtelem_device *dev);

/**
 * drmtelem_device_bus_id() - Name a device's parent
 * @dev: the device
 *
 * Return: a name such as "0000:03:00.0", which outlasts a replug; or NULL.
 */
const char *drmtelem_device_bus_id(const struct drmtelem_device *dev);

/**
 * drmtelem_device_has_node() - Tell whether a character device is one of a device's nodes
 * @dev: the device
 * @major: the major() of the node's st_rdev
 * @minor: its minor()
 *
 * Return: 1 for the device's card, render or accel node, else 0.
 */
int drmtelem_device_has_node(const struct drmtelem_device *dev, unsigned int major,
			     unsigned int minor);

/**
 * drmtelem_device_set_data() - Attach the caller's own pointer to a device
 * @dev: the device
 * @data: anything; the library neither reads nor frees it
 */
void drmtelem_device_set_data(struct drmtelem_device *dev, void *data);

/**
 * drmtelem_device_data() - Fetch what drmtelem_device_set_data() attached
 * @dev: the device
 *
 * Return: the pointer, which starts as NULL.
 */
void *drmtelem_device_data(const struct drmtelem_device *dev);

/**
 * drmtelem_query() - Get a device's last window and its present memory use
 * @dev: the device
 * @sample: set to the answer, which lasts until the context's next call that
 *	    queries or measures a device, or to drmtelem_read()
 *
 * The window can be very short, or very long if nobody has looked for a while.
 * On a suspended device it is the sleep so far. So for the load at present, use
 * drmtelem_measure().
 *
 * Return: 0 or a negative errno.
 */
int drmtelem_query(struct drmtelem_device *dev, const struct drmtelem_sample **sample);

/**
 * drmtelem_measure() - Get a device's present load, frequency and memory use
 * @dev: the device
 * @sample: set to the answer, which lasts as long as one from drmtelem_query()
 *
 * This is what "drmtelem get" prints. If the last window is recent and about a
 * period long, or is a sleep so far of four periods or more, it is returned at once.
 * Otherwise the call blocks, usually for two or three periods, and returns a window
 * that is worked out from the totals. That window is at least a period long, and
 * covers whole frames if the device sleeps between them. Its frequency is then the
 * one that the work ran at, provided that the device counts busy cycles.
 *
 * Return: 0 or a negative errno; -EINTR if a signal ended the wait.
 */
int drmtelem_measure(struct drmtelem_device *dev, const struct drmtelem_sample **sample);

/**
 * drmtelem_measure_all() - Measure all devices in one wait
 * @ctx: the context
 *
 * This blocks for as long as the slowest drmtelem_measure() would, and keeps the
 * results. Devices that are gone are skipped.
 *
 * A device's next drmtelem_measure() returns its result at once, and so does its first
 * drmtelem_query_span() or drmtelem_query_load(). A later call to those two discards
 * the result. Nothing else makes it expire, so fetch it right away.
 *
 * Return: 0 or a negative errno; -EINTR if a signal ended the wait.
 */
int drmtelem_measure_all(struct drmtelem *ctx);

/**
 * drmtelem_query_span() - Get all of a device's figures since the caller last asked
 * @dev: the device
 * @sample: set to the answer, which lasts as long as one from drmtelem_query(), but no
 *	    longer than @dev, which drmtelem_scan() may free
 *
 * This is drmtelem_query_load() with a whole sample for an answer, and a call to
 * either counts as the last call for both. The sample's window starts where that of
 * the last call ended, so its engines have their busy times since then too. If the
 * device has worked and is now asleep, the frequency is the one that the work ran
 * at. The memory use is that of the present. Only the first call can block.
 *
 * If no window has ended since the last call, the answer has the same timestamp as the
 * last one, and its window covers time that was already reported. A caller that adds up
 * busy times must skip such an answer.
 *
 * Return: 0 or a negative errno.
 */
int drmtelem_query_span(struct drmtelem_device *dev, const struct drmtelem_sample **sample);

/**
 * drmtelem_query_load() - Get a device's load since the caller last asked
 * @dev: the device
 * @percent: set as by drmtelem_sample_load()
 *
 * The load comes from the totals, so no busy time between two calls is missed.
 * The first call for a device is a drmtelem_measure(), and may block as that does.
 * A call that finds no new window gives the last window's load, or repeats the last
 * call's if that window is short or a sleep. The load is NaN if there has been work
 * since the last call that the kernel could not see.
 *
 * Return: 0 or a negative errno.
 */
int drmtelem_query_load(struct drmtelem_device *dev, double *percent);

/**
 * enum drmtelem_sample_key - The numbers in a sample
 * @DRMTELEM_SAMPLE_SEQ: rises by one with each window
 * @DRMTELEM_SAMPLE_TIMESTAMP_NS: the window's end, on CLOCK_MONOTONIC of the
 *	initial time namespace
 * @DRMTELEM_SAMPLE_SUSPENDED: 1 if the device was suspended then, else 0
 * @DRMTELEM_SAMPLE_WINDOW_NS: the window's length
 * @DRMTELEM_SAMPLE_WINDOW_BUSY_NS: busy time in the window
 * @DRMTELEM_SAMPLE_BUSY_NS: total busy time
 * @DRMTELEM_SAMPLE_BUSY_CYCLES: total busy time, times the clock that it ran at
 * @DRMTELEM_SAMPLE_FREQ_HZ: the clock just before the window's end
 * @DRMTELEM_SAMPLE_FREQ_LIMIT_HZ: the highest frequency allowed at present
 * @DRMTELEM_SAMPLE_BUSY_SOURCE: how the window's busy times were measured: an
 *	enum drmtelem_busy_source, or a value that is newer than this header
 * @DRMTELEM_SAMPLE_SUSPENDED_NS: total time suspended, up to the window's end
 * @DRMTELEM_SAMPLE_UNSEEN_NS: total length of the windows with work that the
 *	kernel could not see; where it moves, a step in busy time is a lower bound
 * @DRMTELEM_SAMPLE_RESETS: total number of times that the device has been reset,
 *	up to the moment at which the sample was sent
 *
 * The first four are always known, except in a sample from drmtelem_client_read().
 */
enum drmtelem_sample_key {
	DRMTELEM_SAMPLE_SEQ = 1,
	DRMTELEM_SAMPLE_TIMESTAMP_NS,
	DRMTELEM_SAMPLE_SUSPENDED,
	DRMTELEM_SAMPLE_WINDOW_NS,
	DRMTELEM_SAMPLE_WINDOW_BUSY_NS,
	DRMTELEM_SAMPLE_BUSY_NS,
	DRMTELEM_SAMPLE_BUSY_CYCLES,
	DRMTELEM_SAMPLE_FREQ_HZ,
	DRMTELEM_SAMPLE_FREQ_LIMIT_HZ,
	DRMTELEM_SAMPLE_BUSY_SOURCE,
	DRMTELEM_SAMPLE_SUSPENDED_NS,
	DRMTELEM_SAMPLE_UNSEEN_NS,
	DRMTELEM_SAMPLE_RESETS,
};

/**
 * drmtelem_sample_get() - Read one of a sample's numbers
 * @sample: the sample
 * @key: which one
 *
 * Return: the number, or DRMTELEM_UNKNOWN.
 */
uint64_t drmtelem_sample_get(const struct drmtelem_sample *sample, enum drmtelem_sample_key key);

/**
 * drmtelem_sample_load() - Work out the load in a sample's window
 * @sample: the sample
 *
 * Return: the device-wide load if there is one, else the busiest engine's, from
 * 0 to 100; NaN if the device reports neither or the window is empty. A device
 * that has a load reports none while it has work that the kernel cannot see.
 */
double drmtelem_sample_load(const struct drmtelem_sample *sample);

/**
 * enum drmtelem_busy_source - How busy time was measured
 * @DRMTELEM_BUSY_SOURCE_COUNTER: the hardware's or the firmware's own count
 * @DRMTELEM_BUSY_SOURCE_JOBS: time with a job on a hardware ring
 * @DRMTELEM_BUSY_SOURCE_QUEUED: time with work handed to firmware or to a host,
 *	which is an upper bound
 * @DRMTELEM_BUSY_SOURCE_SAMPLED: a percentage from firmware, times the window's
 *	length
 */
enum drmtelem_busy_source {
	DRMTELEM_BUSY_SOURCE_COUNTER = 1,
	DRMTELEM_BUSY_SOURCE_JOBS,
	DRMTELEM_BUSY_SOURCE_QUEUED,
	DRMTELEM_BUSY_SOURCE_SAMPLED,
};

/**
 * drmtelem_busy_source_name() - Name a source of busy time
 * @source: a sample's DRMTELEM_SAMPLE_BUSY_SOURCE
 *
 * Return: "counter", "jobs", "queued" or "sampled"; NULL for DRMTELEM_UNKNOWN and
 * for a source that is newer than the library.
 */
const char *drmtelem_busy_source_name(uint64_t source);

/**
 * enum drmtelem_engine_key - The numbers of an engine
 * @DRMTELEM_ENGINE_CAPACITY: how many units busy time is summed over; at least 1
 * @DRMTELEM_ENGINE_WINDOW_BUSY_NS: busy time in the window
 * @DRMTELEM_ENGINE_BUSY_NS: total busy time
 */
enum drmtelem_engine_key {
	DRMTELEM_ENGINE_CAPACITY = 1,
	DRMTELEM_ENGINE_WINDOW_BUSY_NS,
	DRMTELEM_ENGINE_BUSY_NS,
};

/**
 * drmtelem_engine_name() - Walk a sample's engines
 * @sample: the sample
 * @index: counts from 0
 *
 * Return: the engine's name in fdinfo, or NULL past the last.
 */
const char *drmtelem_engine_name(const struct drmtelem_sample *sample, size_t index);

/**
 * drmtelem_engine_get() - Read one of an engine's numbers
 * @sample: the sample
 * @index: as for drmtelem_engine_name()
 * @key: which number
 *
 * Return: the number, or DRMTELEM_UNKNOWN.
 */
uint64_t drmtelem_engine_get(const struct drmtelem_sample *sample, size_t index,
			     enum drmtelem_engine_key key);

/**
 * enum drmtelem_region_key - The numbers of a memory region
 * @DRMTELEM_REGION_USED_BYTES: bytes in use; regions may overlap, so never sum them
 * @DRMTELEM_REGION_TOTAL_BYTES: the region's size, which may change
 */
enum drmtelem_region_key {
	DRMTELEM_REGION_USED_BYTES = 1,
	DRMTELEM_REGION_TOTAL_BYTES,
};

/**
 * drmtelem_region_name() - Walk a sample's memory regions
 * @sample: the sample
 * @index: counts from 0
 *
 * Return: the region's name in fdinfo, or NULL past the last.
 */
const char *drmtelem_region_name(const struct drmtelem_sample *sample, size_t index);

/**
 * drmtelem_region_get() - Read one of a region's numbers
 * @sample: the sample
 * @index: as for drmtelem_region_name()
 * @key: which number
 *
 * Return: the number, or DRMTELEM_UNKNOWN.
 */
uint64_t drmtelem_region_get(const struct drmtelem_sample *sample, size_t index,
			     enum drmtelem_region_key key);

/**
 * drmtelem_main_region() - Choose the region to show as "the GPU's memory"
 * @sample: the sample
 *
 * That is the first region on the GPU's own board: one whose name starts with "vram",
 * "local" or "dram". Without one, it is "gtt", which is the system RAM that the GPU
 * has mapped, or else the first region. A later release may know more names.
 *
 * Return: the region's index; 0 if the sample has no regions.
 */
size_t drmtelem_main_region(const struct drmtelem_sample *sample);

/**
 * drmtelem_client_read() - Get the load and memory use of one open file of a device
 * @dev: the device
 * @fd: an open /proc/PID/fdinfo/N, where descriptor N is a node of @dev; its offset
 *	is neither used nor changed
 * @sample: set to the answer, which lasts until the device's next call to this
 *	    function or to drmtelem_client_end_round(), but no longer than @dev
 *
 * At each refresh, call this for each such descriptor, and then call
 * drmtelem_client_end_round(). The library recognizes a file by its drm-client-id.
 *
 * The sample has only a timestamp, on the caller's CLOCK_MONOTONIC, a window, engines,
 * and regions without sizes. The window starts at the file's reading in the previous
 * round. The load is the busiest engine's, leaving out any whose counter has been reset.
 * It is NaN if no engine is left, or if the previous round did not read the file, or if
 * the file has no drm-client-id. A region's use is what is resident, or else the total.
 *
 * The call blocks if the driver does, as some do during a GPU reset. Reading xe's
 * fdinfo wakes the GPU. So for xe, the file is read only if the device's last
 * drmtelem_query_span() or drmtelem_query_load() found it awake, with a load other than
 * 0. Call one of those at the start of each round.
 *
 * Return: 0; -EALREADY if this round has read the same file, which processes may
 * share; -EAGAIN if the read would wake the device; or another negative errno.
 */
int drmtelem_client_read(struct drmtelem_device *dev, int fd,
			 const struct drmtelem_sample **sample);

/**
 * drmtelem_client_end_round() - End a round of drmtelem_client_read()
 * @dev: the device
 *
 * The library forgets the files that the round did not read.
 */
void drmtelem_client_end_round(struct drmtelem_device *dev);

/**
 * enum drmtelem_subscription - What to hear of, besides hotplug
 * @DRMTELEM_SUBSCRIBE_SAMPLES: every window of every device
 */
enum drmtelem_subscription {
	DRMTELEM_SUBSCRIBE_SAMPLES = 1 << 0,
};

/**
 * drmtelem_subscribe() - List the devices and follow them from now on
 * @ctx: a context that is not yet subscribed
 * @flags: 0 for hotplug only, or DRMTELEM_SUBSCRIBE_SAMPLES
 *
 * The devices that are there on return get no DRMTELEM_EVENT_ADDED. With
 * samples, each device's first comes promptly even if it sleeps, because the
 * library asks for it. The subscription outlasts a reload of the module that has
 * the family, drm or drm_telemetry. Once subscribed, a context loads neither.
 *
 * Return: 0 or a negative errno.
 */
int drmtelem_subscribe(struct drmtelem *ctx, unsigned int flags);

/**
 * drmtelem_device_mute() - Stop or resume a device's samples
 * @dev: the device
 * @muted: 1 to stop them, 0 to resume
 *
 * From the next drmtelem_read() on, a muted device's windows do not wake the
 * caller, and are not counted as lost. Its hotplug events still come.
 */
void drmtelem_device_mute(struct drmtelem_device *dev, int muted);

/**
 * drmtelem_fd() - Get the descriptor to poll for events
 * @ctx: the context
 *
 * Not every event makes it readable: call drmtelem_read() with a timeout of 0
 * until that gives -EAGAIN, and only then poll.
 *
 * Return: the descriptor, which stays the same; -1 before drmtelem_subscribe().
 */
int drmtelem_fd(const struct drmtelem *ctx);

/**
 * drmtelem_read() - Get the next event
 * @ctx: a subscribed context
 * @timeout_ms: how long to wait: 0 for not at all, -1 for ever
 * @event: set to the event, which lasts until the next drmtelem_read()
 *
 * With a timeout of 0 or -1, a sample costs one system call and no allocation.
 * The context stays usable after any error.
 *
 * While access is withdrawn, each call fails at once. Poll drmtelem_fd() then: it
 * becomes readable when access may be back.
 *
 * Return: 0; -EAGAIN when the time is up; -EINTR after a signal; -EPERM as soon
 * as access is withdrawn, and for as long as it is; or another negative errno.
 */
int drmtelem_read(struct drmtelem *ctx, int timeout_ms, const struct drmtelem_event **event);

/**
 * enum drmtelem_event_type - What happened; skip the types that you do not know
 * @DRMTELEM_EVENT_SAMPLE: a window ended
 * @DRMTELEM_EVENT_ADDED: the device was plugged in
 * @DRMTELEM_EVENT_REMOVED: the device is gone; the next drmtelem_read() frees it
 * @DRMTELEM_EVENT_CHANGED: one of the device's numbers changed
 * @DRMTELEM_EVENT_LOST: windows were missed; the device's next sample follows,
 *	and its totals include them
 */
enum drmtelem_event_type {
	DRMTELEM_EVENT_SAMPLE = 1,
	DRMTELEM_EVENT_ADDED,
	DRMTELEM_EVENT_REMOVED,
	DRMTELEM_EVENT_CHANGED,
	DRMTELEM_EVENT_LOST,
};

/**
 * drmtelem_event_get_type() - Tell what happened
 * @event: the event
 *
 * Return: the type.
 */
enum drmtelem_event_type drmtelem_event_get_type(const struct drmtelem_event *event);

/**
 * drmtelem_event_device() - Tell which device an event is about
 * @event: the event
 *
 * Return: the device; never NULL.
 */
struct drmtelem_device *drmtelem_event_device(const struct drmtelem_event *event);

/**
 * drmtelem_event_sample() - Get the sample of a DRMTELEM_EVENT_SAMPLE
 * @event: the event
 *
 * Return: the sample, which lasts as long as the event; NULL for other types.
 */
const struct drmtelem_sample *drmtelem_event_sample(const struct drmtelem_event *event);

/**
 * drmtelem_event_lost() - Count the windows of a DRMTELEM_EVENT_LOST
 * @event: the event
 *
 * Return: exactly how many were missed; 0 for other types.
 */
uint64_t drmtelem_event_lost(const struct drmtelem_event *event);

#ifdef __cplusplus
}
#endif

#endif /* DRMTELEM_H */
