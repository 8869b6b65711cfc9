# SPDX-License-Identifier: GPL-2.0-only
# For promtool: each alert fires for one device, not before its time, and not for the others.
rule_files: [../../tools/drmtelem/dist/alerts.yml]

tests:
  - interval: 1m
    input_series:
      - {series: 'drm_busy_seconds_total{instance="h",bus_id="hot"}', values: 0+60x40}
      - {series: 'drm_busy_seconds_total{instance="h",bus_id="idle"}', values: 0+6x40}
      - {series: 'drm_engine_busy_seconds_total{instance="h",bus_id="half",engine="e"}', values: 0+60x40}
      - {series: 'drm_engine_capacity{instance="h",bus_id="half",engine="e"}', values: 2x40}
      - {series: 'drm_frequency_limit_hertz{instance="h",bus_id="hot"}', values: 1000000000x19 600000000x20}
      - {series: 'drm_frequency_max_hertz{instance="h",bus_id="hot"}', values: 1000000000x40}
      - {series: 'drm_frequency_limit_hertz{instance="h",bus_id="idle"}', values: 600000000x40}
      - {series: 'drm_frequency_max_hertz{instance="h",bus_id="idle"}', values: 1000000000x40}
      - {series: 'drm_unseen_seconds_total{instance="h",bus_id="half"}', values: 7x40}
      - {series: 'drm_busy_seconds_total{instance="h",bus_id="rocm"}', values: 0x40}
      - {series: 'drm_unseen_seconds_total{instance="h",bus_id="rocm"}', values: 0+30x40}
    promql_expr_test:
      - {expr: 'device:drm_load:ratio_rate5m{bus_id="rocm"}', eval_time: 10m, exp_samples: []}
      - expr: device:drm_load:ratio_rate5m{bus_id="half"}
        eval_time: 10m
        exp_samples: [{labels: 'device:drm_load:ratio_rate5m{instance="h",bus_id="half"}', value: 0.5}]
    alert_rule_test:
      - {alertname: GpuSaturated, eval_time: 25m}
      - alertname: GpuSaturated
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: info, instance: h, bus_id: hot}
            exp_annotations: {summary: hot on h has had no time to spare for 30 minutes}
      - {alertname: GpuThrottled, eval_time: 25m}
      - alertname: GpuThrottled
        eval_time: 35m
        exp_alerts:
          - exp_labels: {severity: warning, instance: h, bus_id: hot}
            exp_annotations: {summary: 'hot on h is busy, but held to 600MHz'}

  - interval: 1m
    input_series:
      # A discrete card, whose vram is only a little over the limit for a small one
      - {series: 'drm_memory_used_bytes{instance="h",bus_id="a",region="vram"}', values: 3051356160x10}
      - {series: 'drm_memory_size_bytes{instance="h",bus_id="a",region="vram"}', values: 3145728000x10}
      - {series: 'drm_memory_used_bytes{instance="h",bus_id="a",region="gtt"}', values: 335544320x10}
      - {series: 'drm_memory_size_bytes{instance="h",bus_id="a",region="gtt"}', values: 33554432000x10}
      - {series: 'drm_memory_used_bytes{instance="h",bus_id="a",region="memory"}', values: 97x10}
    alert_rule_test:
      - {alertname: GpuMemoryNearlyFull, eval_time: 4m}
      - alertname: GpuMemoryNearlyFull
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, instance: h, bus_id: a, region: vram}
            exp_annotations: {summary: vram of a on h is 97% full}

  - name: regions that are meant to fill raise no alert
    interval: 1m
    input_series:
      - {series: 'drm_memory_used_bytes{instance="h",bus_id="apu",region="vram"}', values: 530579456x10}
      - {series: 'drm_memory_size_bytes{instance="h",bus_id="apu",region="vram"}', values: 536870912x10}
      - {series: 'drm_memory_used_bytes{instance="h",bus_id="apu",region="gtt"}', values: 2516582400x10}
      - {series: 'drm_memory_size_bytes{instance="h",bus_id="apu",region="gtt"}', values: 8388608000x10}
      - {series: 'drm_memory_used_bytes{instance="h",bus_id="apu2g",region="vram"}', values: 2147483648x10}
      - {series: 'drm_memory_size_bytes{instance="h",bus_id="apu2g",region="vram"}', values: 2147483648x10}
      - {series: 'drm_memory_used_bytes{instance="h",bus_id="apu2g",region="gtt"}', values: 2516582400x10}
      - {series: 'drm_memory_size_bytes{instance="h",bus_id="apu2g",region="gtt"}', values: 8388608000x10}
      - {series: 'drm_memory_used_bytes{instance="h",bus_id="xe",region="stolen"}', values: 67108864x10}
      - {series: 'drm_memory_size_bytes{instance="h",bus_id="xe",region="stolen"}', values: 67108864x10}
      - {series: 'drm_memory_used_bytes{instance="h",bus_id="qxl",region="surface"}', values: 67108864x10}
      - {series: 'drm_memory_size_bytes{instance="h",bus_id="qxl",region="surface"}', values: 67108864x10}
      - {series: 'drm_memory_used_bytes{instance="h",bus_id="vmwgfx",region="vram"}', values: 16777216x10}
      - {series: 'drm_memory_size_bytes{instance="h",bus_id="vmwgfx",region="vram"}', values: 16777216x10}
      - {series: 'drm_memory_used_bytes{instance="h",bus_id="vmwgfx",region="mob"}', values: 104857600x10}
      - {series: 'drm_memory_size_bytes{instance="h",bus_id="vmwgfx",region="mob"}', values: 1048576000x10}
    alert_rule_test:
      - {alertname: GpuMemoryNearlyFull, eval_time: 6m}

  - name: a small vram raises the alert if its own device has nowhere else to go
    interval: 1m
    input_series:
      - {series: 'drm_memory_used_bytes{instance="h",bus_id="apu",region="vram"}', values: 536870912x10}
      - {series: 'drm_memory_size_bytes{instance="h",bus_id="apu",region="vram"}', values: 536870912x10}
      - {series: 'drm_memory_used_bytes{instance="h",bus_id="apu",region="gtt"}', values: 8220835840x10}
      - {series: 'drm_memory_size_bytes{instance="h",bus_id="apu",region="gtt"}', values: 8388608000x10}
      - {series: 'drm_memory_used_bytes{instance="h",bus_id="qxl",region="vram"}', values: 67108864x10}
      - {series: 'drm_memory_size_bytes{instance="h",bus_id="qxl",region="vram"}', values: 67108864x10}
      - {series: 'drm_memory_used_bytes{instance="h",bus_id="qxl",region="surface"}', values: 0x10}
      - {series: 'drm_memory_size_bytes{instance="h",bus_id="qxl",region="surface"}', values: 67108864x10}
      - {series: 'drm_memory_used_bytes{instance="h",bus_id="other",region="gtt"}', values: 2516582400x10}
      - {series: 'drm_memory_size_bytes{instance="h",bus_id="other",region="gtt"}', values: 8388608000x10}
    alert_rule_test:
      - alertname: GpuMemoryNearlyFull
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, instance: h, bus_id: apu, region: vram}
            exp_annotations: {summary: vram of apu on h is 100% full}
          - exp_labels: {severity: warning, instance: h, bus_id: apu, region: gtt}
            exp_annotations: {summary: gtt of apu on h is 98% full}
          - exp_labels: {severity: warning, instance: h, bus_id: qxl, region: vram}
            exp_annotations: {summary: vram of qxl on h is 100% full}

  - interval: 1m
    input_series:
      - {series: 'up{job="j",instance="h"}', values: 1x10}
      - {series: 'drm_device_info{job="j",instance="h",bus_id="lost",card="card0"}', values: 1 1 stale}
      - {series: 'drm_device_info{job="j",instance="h",bus_id="back",card="card1"}', values: 1 1 stale}
      - {series: 'drm_device_info{job="j",instance="h",bus_id="back",card="card2"}', values: _ _ 1x8}
      - {series: 'up{job="j",instance="down"}', values: 1 1 0x8}
      - {series: 'drm_device_info{job="j",instance="down",bus_id="a",card="card0"}', values: 1 1 stale}
    alert_rule_test:
      - {alertname: GpuMissing, eval_time: 3m}
      - alertname: GpuMissing
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: critical, job: j, instance: h, bus_id: lost}
            exp_annotations: {summary: lost is gone from h}
