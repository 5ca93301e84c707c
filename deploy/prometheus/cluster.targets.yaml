# The processes of compose.cluster.yaml. List every sensor: only it knows whether it sees its sites.
- targets: [127.0.0.1:9465]
  labels: { role: sensor }
- targets: [127.0.0.1:9464, 127.0.0.1:9466]
  labels: { role: archive }
