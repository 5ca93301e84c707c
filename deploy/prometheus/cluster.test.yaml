# In each case all is well for half an hour, and then the fault begins.
rule_files: [cluster.rules.yaml]

tests:
  - interval: 1m
    input_series:
      - { series: 'threadtap_broker_down', values: 0x29 1x30 }
    alert_rule_test:
      - { alertname: ThreadtapBrokerDown, eval_time: 29m }
      - alertname: ThreadtapBrokerDown
        eval_time: 59m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: The NATS stream cannot be reached. Sensors are spooling.

  - interval: 1m
    input_series:
      - { series: 'threadtap_spool_fill_ratio', values: 0.1x29 0.7x30 }
    alert_rule_test:
      - { alertname: ThreadtapSpoolFilling, eval_time: 29m }
      - alertname: ThreadtapSpoolFilling
        eval_time: 59m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: The spool is over half full. Views are shed when it is full.

  - interval: 1m
    input_series:
      - { series: 'threadtap_spool_shed_writes_total', values: 0x29 5+5x30 }
    alert_rule_test:
      - { alertname: ThreadtapSpoolLosesWrites, eval_time: 29m }
      - alertname: ThreadtapSpoolLosesWrites
        eval_time: 59m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: The spool is full of writes, and new ones are lost.

  - interval: 1m
    input_series:
      - { series: 'threadtap_stream_lag_seconds', values: 2x29 400+30x30 }
    alert_rule_test:
      - { alertname: ThreadtapArchiveLagging, eval_time: 29m }
      - alertname: ThreadtapArchiveLagging
        eval_time: 59m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: An archive node is over five minutes behind. Move some of its partitions.

  - interval: 1m
    input_series:
      - { series: 'threadtap_unowned_partitions', values: 0x29 8x30 }
    alert_rule_test:
      - { alertname: ThreadtapPartitionUnowned, eval_time: 29m }
      - alertname: ThreadtapPartitionUnowned
        eval_time: 59m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: Some partitions have no node, and what waits for them will expire.
