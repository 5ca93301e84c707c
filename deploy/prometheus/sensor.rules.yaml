groups:
  - name: threadtap
    rules:
      - alert: ThreadtapDown
        expr: up{job="threadtap"} == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: threadtap does not answer, so posts are being missed.

      - alert: ThreadtapSiteBlind
        expr: threadtap_site_problem == 2
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: 'Next to nothing of {{ $labels.site }} is stored: {{ $labels.reason }}. The log and the dashboard say what to do.'

      - alert: ThreadtapSiteIncomplete
        expr: threadtap_site_problem == 1
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: 'Part of {{ $labels.site }} is missed: {{ $labels.reason }}. The log and the dashboard say what to do.'

      - alert: ThreadtapInterfaceDown
        expr: threadtap_interface_up == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: The interface {{ $labels.interface }} is down or gone.

      - alert: ThreadtapInterfaceSilent
        expr: rate(threadtap_interface_packets_total[10m]) == 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: No packet comes in on {{ $labels.interface }}. Check the mirror port.

      - alert: ThreadtapRulesStoppedMatching
        expr: >-
          increase(threadtap_site_thread_pages_without_blocks_total[15m])
          / increase(threadtap_site_thread_pages_total[15m]) > 0.5
          and increase(threadtap_site_thread_pages_without_blocks_total[15m]) >= 10
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: No post is found on most thread pages of {{ $labels.site }}. Has its theme changed?

      - alert: ThreadtapDroppingPackets
        expr: rate(threadtap_capture_dropped_packets_total[5m]) > 0
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: The kernel drops packets, so writes may be missed. Add workers, or narrow the filter.

      - alert: ThreadtapSheddingViews
        expr: rate(threadtap_shed_views_total[5m]) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: The sensor is behind and skips views. Add workers, or narrow the filter.

      - alert: ThreadtapCaptureLoss
        expr: >-
          rate(threadtap_tcp_lost_bytes_total[10m])
          / (rate(threadtap_tcp_lost_bytes_total[10m]) + rate(threadtap_tcp_bytes_total[10m])) > 0.01
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Over 1% of the traffic never reaches the sensor. The mirror port may be oversubscribed.

      - alert: ThreadtapWorkerDied
        expr: increase(threadtap_worker_restarts_total[1h]) > 0
        labels: { severity: warning }
        annotations:
          summary: A worker thread died and was replaced. The log has the cause.

      - alert: ThreadtapStoreSlow
        expr: rate(threadtap_store_commit_seconds_total[5m]) / rate(threadtap_store_commits_total[5m]) > 1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: A write to the archive takes over a second. Check the disk.

      - alert: ThreadtapConfigRefused
        expr: threadtap_config_current == 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: A reload was refused, and a restart would fail. The log has the cause.

      - alert: ThreadtapWebhookDropsAlerts
        expr: increase(threadtap_webhook_dropped_alerts_total[1h]) > 0
        labels: { severity: warning }
        annotations:
          summary: Burst or keyword alerts did not reach their webhook.
