groups:
  - name: threadtap-cluster
    rules:
      - alert: ThreadtapBrokerDown
        expr: threadtap_broker_down == 1
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: The NATS stream cannot be reached. Sensors are spooling.

      - alert: ThreadtapSpoolFilling
        expr: threadtap_spool_fill_ratio > 0.5
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The spool is over half full. Views are shed when it is full.

      - alert: ThreadtapSpoolLosesWrites
        expr: increase(threadtap_spool_shed_writes_total[10m]) > 0
        labels: { severity: critical }
        annotations:
          summary: The spool is full of writes, and new ones are lost.

      - alert: ThreadtapArchiveLagging
        expr: threadtap_stream_lag_seconds > 300
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: An archive node is over five minutes behind. Move some of its partitions.

      - alert: ThreadtapPartitionUnowned
        expr: threadtap_unowned_partitions > 0
        for: 15m
        labels: { severity: critical }
        annotations:
          summary: Some partitions have no node, and what waits for them will expire.
