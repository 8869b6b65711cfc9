# SPDX-License-Identifier: ((GPL-2.0 WITH Linux-syscall-note) OR BSD-3-Clause)
---
name: drm-telemetry
protocol: genetlink
uapi-header: drm/drm_telemetry.h

doc: >-
  Load, frequency and memory use of whole DRM devices. The family is read-only
  and reports nothing per process. A value that is unknown is left out, never
  sent as 0. Clients must skip commands and attributes that they do not know.
  Load is measured over consecutive time intervals, called windows. See
  Documentation/gpu/drm-telemetry.rst for the rules that windows follow, and for
  who may read them.

definitions:
  -
    type: enum
    name: busy-source
    doc: How busy time was measured.
    value-start: 1
    entries:
      -
        name: counter
        doc: Busy time as counted by the hardware or the firmware.
      -
        name: jobs
        doc: Time during which a job was on a hardware ring.
      -
        name: queued
        doc: >-
          Time during which firmware, or the host of a virtual GPU, had work
          from the driver. This is an upper bound on the real busy time.
      -
        name: sampled
        doc: A load percentage from firmware, multiplied by the window's length.

attribute-sets:
  -
    name: dev
    attributes:
      -
        name: id
        doc: >-
          Identifies the device for as long as it is registered. Ids are
          allocated cyclically, so a device that is plugged in again gets a new
          one.
        type: u32
      -
        name: driver
        doc: Name of the DRM driver.
        type: string
      -
        name: bus-id
        doc: Name of the parent device.
        type: string
      -
        name: primary-minor
        doc: The N of /dev/dri/cardN.
        type: u32
      -
        name: render-minor
        doc: The N of /dev/dri/renderDN.
        type: u32
      -
        name: accel-minor
        doc: The N of /dev/accel/accelN.
        type: u32
      -
        name: period-ns
        doc: Nominal length of a window.
        type: uint
      -
        name: freq-min-hz
        doc: Lowest frequency of the hardware's main clock.
        type: uint
      -
        name: freq-max-hz
        doc: Highest frequency of the hardware's main clock.
        type: uint
  -
    name: engine
    attributes:
      -
        name: name
        doc: >-
          The engine's name in fdinfo: at most 31 letters, digits, underscores
          and hyphens.
        type: string
      -
        name: capacity
        doc: >-
          Number of identical hardware units in the engine. Its busy times are
          summed over all units. If absent, the capacity is 1.
        type: u32
      -
        name: window-busy-ns
        doc: Busy time in the window, at most capacity times window-ns.
        type: uint
      -
        name: busy-ns
        doc: Total busy time at the end of the window.
        type: uint
  -
    name: region
    attributes:
      -
        name: name
        doc: >-
          The region's name in fdinfo: at most 31 letters, digits, underscores
          and hyphens.
        type: string
      -
        name: used-bytes
        doc: Bytes in use when the message was built.
        type: uint
      -
        name: total-bytes
        doc: Size of the region. Absent if it has no fixed size.
        type: uint
  -
    name: sample
    attributes:
      -
        name: id
        doc: The device's id.
        type: u32
      -
        name: seq
        doc: >-
          Rises by one with each window. Use it only to detect lost
          notifications.
        type: uint
      -
        name: timestamp-ns
        doc: >-
          End of the window, on CLOCK_MONOTONIC of the initial time namespace.
        type: uint
      -
        name: suspended
        doc: The device was suspended at timestamp-ns.
        type: flag
      -
        name: window-ns
        doc: Length of the window, which began where the previous one ended.
        type: uint
      -
        name: window-busy-ns
        doc: Busy time in the window, at most window-ns.
        type: uint
      -
        name: busy-ns
        doc: Total busy time at the end of the window.
        type: uint
      -
        name: busy-cycles
        doc: >-
          Total busy time in clock cycles, counting each part at the frequency
          that it ran at. This measures the work done, whichever frequencies the
          governor chose. Absent if firmware changes the frequency without
          telling the driver.
        type: uint
      -
        name: freq-hz
        doc: >-
          Frequency of the main clock just before the window ended. Absent if
          the device was suspended for the whole window.
        type: uint
      -
        name: freq-limit-hz
        doc: >-
          Highest frequency currently allowed. If this is below freq-max-hz, the
          device is throttled.
        type: uint
      -
        name: engine
        doc: >-
          One nest for each engine, in a stable order. Engines may overlap, so
          do not add up their busy times.
        type: nest
        nested-attributes: engine
        multi-attr: true
      -
        name: region
        doc: >-
          One nest for each memory region, in a stable order. Regions may
          overlap, so do not add them up. A driver may restrict a region to
          readers with CAP_PERFMON.
        type: nest
        nested-attributes: region
        multi-attr: true
      -
        name: busy-source
        doc: >-
          How the busy times of this window were measured. Absent if the driver
          does not specify that, or reports no busy times. If this attribute is
          present but the busy times are absent, the load is temporarily
          unknown, because there is work that the driver cannot count.
        type: u32
        enum: busy-source
      -
        name: suspended-ns
        doc: >-
          Total time that the device has spent suspended, up to timestamp-ns.
          The difference between two samples is exact even if windows were
          merged or lost in between.
        type: uint
      -
        name: unseen-ns
        doc: >-
          Total length of the windows whose busy time is unknown because they
          had work that the driver cannot count. If this differs between two
          samples, the increase in each busy-ns is only a lower bound, and must
          not be used to compute a load. Absent if it is 0 and the sample has no
          busy-ns.
        type: uint
      -
        name: resets
        doc: >-
          Number of times that the device has been reset, as of when the message
          was built. Absent if the driver does not count resets.
        type: uint

operations:
  list:
    -
      name: dev-get
      doc: Describe one device, or all of them.
      attribute-set: dev
      do:
        request:
          attributes:
            - id
        reply: &dev-reply
          attributes:
            - id
            - driver
            - bus-id
            - primary-minor
            - render-minor
            - accel-minor
            - period-ns
            - freq-min-hz
            - freq-max-hz
      dump:
        reply: *dev-reply
    -
      name: dev-add-ntf
      doc: A device was registered.
      notify: dev-get
      mcgrp: mgmt
    -
      name: dev-del-ntf
      doc: A device was unregistered. No more samples of it follow this message.
      notify: dev-get
      mcgrp: mgmt
    -
      name: dev-change-ntf
      doc: >-
        An attribute of a device changed, or drm.telemetry_access changed.
        Clients should repeat a request to find out whether they still have
        access. If the setting changes while there is no device, one message
        without attributes is sent.
      notify: dev-get
      mcgrp: mgmt
    -
      name: sample-get
      doc: >-
        Get the last completed window and the current memory use of one device,
        or of all devices. This never wakes a device.
      attribute-set: sample
      do:
        request:
          attributes:
            - id
        reply: &sample-reply
          attributes:
            - id
            - seq
            - timestamp-ns
            - suspended
            - window-ns
            - window-busy-ns
            - busy-ns
            - busy-cycles
            - freq-hz
            - freq-limit-hz
            - engine
            - region
            - busy-source
            - suspended-ns
            - unseen-ns
            - resets
      dump:
        reply: *sample-reply
    -
      name: sample-ntf
      doc: A window ended.
      notify: sample-get
      mcgrp: sample

mcast-groups:
  list:
    -
      name: mgmt
    -
      name: sample
