# SPDX-License-Identifier: MIT
# Prometheus alert rules for the metrics of "drmtelem serve" and "drmtelem metrics".
groups:
  - name: drmtelem
    rules:
      # The device's load, from 0 to 1, or its busiest engine's if it has no load of its own.
      # It is absent if the device had work that the kernel cannot count for over 1% of the time.
      - record: device:drm_load:ratio_rate5m
        expr: >
          (rate(drm_busy_seconds_total[5m])
           or max without (engine) (rate(drm_engine_busy_seconds_total[5m]) / drm_engine_capacity))
          unless rate(drm_unseen_seconds_total[5m]) > 0.01

      - alert: GpuSaturated
        expr: device:drm_load:ratio_rate5m > 0.95
        for: 30m
        labels:
          severity: info
        annotations:
          summary: "{{ $labels.bus_id }} on {{ $labels.instance }} has had no time to spare for 30 minutes"

      - alert: GpuThrottled
        expr: >
          drm_frequency_limit_hertz < drm_frequency_max_hertz
          and device:drm_load:ratio_rate5m > 0.8
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.bus_id }} on {{ $labels.instance }} is busy, but held to {{ $value | humanize }}Hz"

      # Some regions are meant to fill, after which the driver uses another: xe's stolen,
      # qxl's surface, and the small vram of an APU or of vmwgfx. A vram of up to 2 GiB
      # therefore counts only if the device has no system memory left to use instead.
      - alert: GpuMemoryNearlyFull
        expr: >
          drm_memory_used_bytes{region!~"stolen|surface"} / drm_memory_size_bytes > 0.95
          unless (drm_memory_size_bytes{region="vram"} <= 2 * 1024 ^ 3
                  and ignoring (region)
                  drm_memory_used_bytes{region=~"gtt|gmr|mob"} / drm_memory_size_bytes <= 0.95)
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.region }} of {{ $labels.bus_id }} on {{ $labels.instance }} is {{ $value | humanizePercentage }} full"

      # Devices are compared by bus id, since one may come back under another card name.
      # This does not fire for a host that is down.
      - alert: GpuMissing
        expr: >
          (max without (card) (last_over_time(drm_device_info[1h]))
           unless max without (card) (drm_device_info))
          and on (job, instance) up == 1
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.bus_id }} is gone from {{ $labels.instance }}"
