# SPDX-License-Identifier: MIT
# Prometheus alert rules for the metrics of "drmtelem serve" and "drmtelem metrics".
groups:
  - name: drmtelem
    rules:
      # The device's load where it has one, else the busiest engine's, from 0 to 1.
      # It is absent if the kernel could not see the work for over 1% of the time.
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

      - alert: GpuMemoryNearlyFull
        expr: drm_memory_used_bytes / drm_memory_size_bytes > 0.95
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.region }} of {{ $labels.bus_id }} on {{ $labels.instance }} is {{ $value | humanizePercentage }} full"

      # By bus id, since a device may come back as another card. A host that is
      # down is another alert's business.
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
