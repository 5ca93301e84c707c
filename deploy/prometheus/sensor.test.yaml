# promtool test rules deploy/prometheus/*.test.yaml
# In each case all is well for half an hour, and then the fault begins.
rule_files: [sensor.rules.yaml]

tests:
  - interval: 1m
    input_series:
      - { series: 'up{job="threadtap"}', values: 1x29 0x30 }
    alert_rule_test:
      - { alertname: ThreadtapDown, eval_time: 29m }
      - alertname: ThreadtapDown
        eval_time: 59m
        exp_alerts:
          - exp_labels: { severity: critical, job: threadtap }
            exp_annotations:
              summary: threadtap does not answer, so posts are being missed.

  - interval: 1m
    input_series:
      - { series: 'threadtap_interface_up{interface="eth1"}', values: 1x29 0x30 }
    alert_rule_test:
      - { alertname: ThreadtapInterfaceDown, eval_time: 29m }
      - alertname: ThreadtapInterfaceDown
        eval_time: 59m
        exp_alerts:
          - exp_labels: { severity: critical, interface: eth1 }
            exp_annotations:
              summary: The interface eth1 is down or gone.

  - interval: 1m
    input_series:
      - { series: 'threadtap_interface_packets_total{interface="eth1"}', values: 0+900x29 26100x30 }
    alert_rule_test:
      - { alertname: ThreadtapInterfaceSilent, eval_time: 29m }
      - alertname: ThreadtapInterfaceSilent
        eval_time: 59m
        exp_alerts:
          - exp_labels: { severity: warning, interface: eth1 }
            exp_annotations:
              summary: No packet comes in on eth1. Check the mirror port.

  - interval: 1m
    input_series:
      - { series: 'threadtap_site_thread_pages_total{site="forum.example"}', values: 0+20x60 }
      - { series: 'threadtap_site_thread_pages_without_blocks_total{site="forum.example"}', values: 0+1x29 49+20x30 }
    alert_rule_test:
      - { alertname: ThreadtapRulesStoppedMatching, eval_time: 29m }
      - alertname: ThreadtapRulesStoppedMatching
        eval_time: 59m
        exp_alerts:
          - exp_labels: { severity: critical, site: forum.example }
            exp_annotations:
              summary: No post is found on most thread pages of forum.example. Has its theme changed?

  - interval: 1m
    input_series:
      - { series: 'threadtap_capture_dropped_packets_total', values: 0x29 50+50x30 }
    alert_rule_test:
      - { alertname: ThreadtapDroppingPackets, eval_time: 29m }
      - alertname: ThreadtapDroppingPackets
        eval_time: 59m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: The kernel drops packets, so writes may be missed. Add workers, or narrow the filter.

  - interval: 1m
    input_series:
      - { series: 'threadtap_shed_views_total', values: 0x29 50+50x30 }
    alert_rule_test:
      - { alertname: ThreadtapSheddingViews, eval_time: 29m }
      - alertname: ThreadtapSheddingViews
        eval_time: 59m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: The sensor is behind and skips views. Add workers, or narrow the filter.

  - interval: 1m
    input_series:
      - { series: 'threadtap_tcp_bytes_total', values: 0+10000x60 }
      - { series: 'threadtap_tcp_lost_bytes_total', values: 0+10x29 800+500x30 }
    alert_rule_test:
      - { alertname: ThreadtapCaptureLoss, eval_time: 29m }
      - alertname: ThreadtapCaptureLoss
        eval_time: 59m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: Over 1% of the traffic never reaches the sensor. The mirror port may be oversubscribed.

  - interval: 1m
    input_series:
      - { series: 'threadtap_worker_restarts_total', values: 0x29 1x30 }
    alert_rule_test:
      - { alertname: ThreadtapWorkerDied, eval_time: 29m }
      - alertname: ThreadtapWorkerDied
        eval_time: 59m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: A worker thread died and was replaced. The log has the cause.

  - interval: 1m
    input_series:
      - { series: 'threadtap_store_commits_total', values: 0+20x60 }
      - { series: 'threadtap_store_commit_seconds_total', values: 0+1x29 70+40x30 }
    alert_rule_test:
      - { alertname: ThreadtapStoreSlow, eval_time: 29m }
      - alertname: ThreadtapStoreSlow
        eval_time: 59m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: A write to the archive takes over a second. Check the disk.

  - interval: 1m
    input_series:
      - { series: 'threadtap_config_current', values: 1x29 0x30 }
    alert_rule_test:
      - { alertname: ThreadtapConfigRefused, eval_time: 29m }
      - alertname: ThreadtapConfigRefused
        eval_time: 59m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: A reload was refused, and a restart would fail. The log has the cause.

  - interval: 1m
    input_series:
      - { series: 'threadtap_webhook_dropped_alerts_total', values: 0x29 2x30 }
    alert_rule_test:
      - { alertname: ThreadtapWebhookDropsAlerts, eval_time: 29m }
      - alertname: ThreadtapWebhookDropsAlerts
        eval_time: 59m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: Burst or keyword alerts did not reach their webhook.

  - interval: 1m
    input_series:
      - { series: 'threadtap_site_problem{site="forum.example",reason="ok"}', values: 0x29 stale }
      - { series: 'threadtap_site_problem{site="forum.example",reason="wrong_engine"}', values: _x30 2x30 }
    alert_rule_test:
      - { alertname: ThreadtapSiteBlind, eval_time: 29m }
      - alertname: ThreadtapSiteBlind
        eval_time: 59m
        exp_alerts:
          - exp_labels: { severity: critical, site: forum.example, reason: wrong_engine }
            exp_annotations:
              summary: 'Next to nothing of forum.example is stored: wrong_engine. The log and the dashboard say what to do.'

  - interval: 1m
    input_series:
      - { series: 'threadtap_site_problem{site="forum.example",reason="ok"}', values: 0x29 stale }
      - { series: 'threadtap_site_problem{site="forum.example",reason="posts_without_authors"}', values: _x30 1x30 }
    alert_rule_test:
      - { alertname: ThreadtapSiteIncomplete, eval_time: 29m }
      - alertname: ThreadtapSiteIncomplete
        eval_time: 59m
        exp_alerts:
          - exp_labels: { severity: warning, site: forum.example, reason: posts_without_authors }
            exp_annotations:
              summary: 'Part of forum.example is missed: posts_without_authors. The log and the dashboard say what to do.'
