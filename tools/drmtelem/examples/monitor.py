#!/usr/bin/python3
# SPDX-License-Identifier: MIT
"""Print each GPU's present load and memory, and then its load as each window ends."""

import errno
import sys
from ctypes import CDLL, byref, c_char_p, c_double, c_size_t, c_uint64, c_void_p
from itertools import count

# From drmtelem.h
UNKNOWN = 2**64 - 1
REGION_USED_BYTES = 1
SUBSCRIBE_SAMPLES = 1
EVENT_SAMPLE = 1


class Handle(c_void_p):
    """A pointer that stays one: ctypes would turn a plain c_void_p result into an int."""


# ctypes takes a result to be an int unless it is told otherwise.
lib = CDLL("libdrmtelem.so.0")
lib.drmtelem_new.restype = lib.drmtelem_device_at.restype = Handle
lib.drmtelem_event_device.restype = lib.drmtelem_event_sample.restype = Handle
lib.drmtelem_error.restype = lib.drmtelem_device_name.restype = c_char_p
lib.drmtelem_sample_load.restype = c_double
lib.drmtelem_main_region.restype = c_size_t
lib.drmtelem_region_get.restype = c_uint64


def check(ctx: Handle, result: int) -> None:
    if result < 0:
        raise OSError(-result, lib.drmtelem_error(ctx).decode(errors="replace"))


def describe(dev: Handle, sample: Handle) -> str:
    # The load is NaN for a device that reports only memory.
    return f"{lib.drmtelem_device_name(dev).decode()} {lib.drmtelem_sample_load(sample):.1f}%"


def query(ctx: Handle) -> None:
    sample = Handle()
    check(ctx, lib.drmtelem_scan(ctx))
    for index in count():
        dev = lib.drmtelem_device_at(ctx, c_size_t(index))
        if not dev:
            break
        check(ctx, lib.drmtelem_measure(dev, byref(sample)))
        region = c_size_t(lib.drmtelem_main_region(sample))
        used = lib.drmtelem_region_get(sample, region, REGION_USED_BYTES)
        print("now:", describe(dev, sample), "-" if used == UNKNOWN else f"{used >> 20} MiB")


def subscribe(ctx: Handle) -> None:
    event = Handle()
    check(ctx, lib.drmtelem_subscribe(ctx, SUBSCRIBE_SAMPLES))
    while True:
        result = lib.drmtelem_read(ctx, -1, byref(event))
        if result == -errno.EINTR:
            continue
        check(ctx, result)
        if lib.drmtelem_event_get_type(event) == EVENT_SAMPLE:
            dev, sample = lib.drmtelem_event_device(event), lib.drmtelem_event_sample(event)
            print(describe(dev, sample), flush=True)


def main() -> None:
    ctx = lib.drmtelem_new()
    if not ctx:
        raise MemoryError
    try:
        query(ctx)
        subscribe(ctx)
    except KeyboardInterrupt:
        pass
    except OSError as error:
        sys.exit(error.strerror)
    finally:
        lib.drmtelem_free(ctx)


if __name__ == "__main__":
    main()
