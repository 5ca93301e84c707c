# Alerts show at http://127.0.0.1:9093. To be told of them, give the receiver a webhook, a mail address or a chat.
route:
  receiver: operator
  group_by: [alertname]

receivers:
  - name: operator
    # webhook_configs: [{ url: 'https://alerts.example/threadtap' }]
