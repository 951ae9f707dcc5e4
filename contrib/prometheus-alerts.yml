# Name this file under rule_files in prometheus.yml. The limits are a start; fit them to your cards.
groups:
  - name: gpuprof
    rules:
      - alert: GpuLost
        expr: gpuprof_device_up == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.device }} on {{ $labels.instance }} is gone or does not answer; see dmesg"

      # The unit removes its file when it stops. A machine that is down has alerts of its own.
      - alert: GpuNotExported
        expr: >-
          (last_over_time(gpuprof_device_up[1d]) unless gpuprof_device_up)
          and on (job, instance) up == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.device }} on {{ $labels.instance }} is no longer exported"

      - alert: GpuFiguresStale
        expr: time() - gpuprof_sample_timestamp_seconds > 120
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "The figures of {{ $labels.device }} on {{ $labels.instance }} are not being renewed"

      - alert: GpuHot
        expr: gpuprof_gpu_temperature_celsius > 90
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.device }} on {{ $labels.instance }} is above 90 °C"

      # A power limit is left out, since a busy card is meant to reach it.
      - alert: GpuThrottledByHeat
        expr: >-
          gpuprof_gpu_throttled_ratio > 0.5
          and on (job, instance, device) gpuprof_throttle_reason_info{reason=~".*thermal.*|prochot"}
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Heat slows {{ $labels.device }} on {{ $labels.instance }}"

      - alert: GpuMemoryNearlyFull
        expr: gpuprof_gpu_memory_used_bytes / gpuprof_gpu_memory_size_bytes > 0.95
        for: 15m
        labels: {severity: info}
        annotations:
          summary: "Over 95% of the memory of {{ $labels.device }} on {{ $labels.instance }} is in use"

      - alert: GpuCountersHaveHoles
        expr: increase(gpuprof_lost_buffers_total[15m]) > 3
        labels: {severity: info}
        annotations:
          summary: "The counters of {{ $labels.device }} on {{ $labels.instance }} keep breaking off"
