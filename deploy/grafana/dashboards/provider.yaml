apiVersion: 1
providers:
  - name: threadtap
    type: file
    options:
      path: /etc/grafana/provisioning/dashboards
