# A broker, a sensor, two archive nodes and Prometheus on one machine, to try the layout. Edit cluster.yaml, and then:
#   docker compose -f deploy/compose.cluster.yaml up -d
# All listen on loopback alone. Over several machines, give NATS credentials and TLS.
name: threadtap-cluster

x-threadtap: &threadtap
  build: { context: .., dockerfile: deploy/Dockerfile }
  network_mode: host
  cap_drop: [ALL]
  read_only: true
  ulimits: { core: 0 }
  logging: { driver: local }
  restart: unless-stopped
  depends_on: [nats]

services:
  nats:
    image: nats:2.11
    network_mode: host
    restart: unless-stopped
    command: -c /etc/nats/nats.conf
    volumes: [./nats.conf:/etc/nats/nats.conf:ro, nats:/data]

  sensor:
    <<: *threadtap
    cap_add: [NET_RAW]
    command: run --config /etc/threadtap/cluster.yaml --spool /var/lib/threadtap/spool --listen 9465
    volumes: [./cluster.yaml:/etc/threadtap/cluster.yaml:ro, sensor:/var/lib/threadtap]

  east:
    <<: *threadtap
    command: archive --config /etc/threadtap/cluster.yaml --data /var/lib/threadtap --node east --partitions 0-7
    volumes: [./cluster.yaml:/etc/threadtap/cluster.yaml:ro, east:/var/lib/threadtap]

  west:
    <<: *threadtap
    command: archive --config /etc/threadtap/cluster.yaml --data /var/lib/threadtap --node west --partitions 8-15 --listen 9466
    volumes: [./cluster.yaml:/etc/threadtap/cluster.yaml:ro, west:/var/lib/threadtap]

  prometheus:
    image: prom/prometheus:v2.53.0
    network_mode: host
    restart: unless-stopped
    command:
      - --config.file=/etc/prometheus/prometheus.yaml
      - --storage.tsdb.path=/prometheus
      - --web.listen-address=127.0.0.1:9090
    volumes:
      - ./prometheus:/etc/prometheus:ro
      - ./prometheus/cluster.targets.yaml:/etc/prometheus/targets.yaml:ro
      - prometheus:/prometheus

  alertmanager:
    image: prom/alertmanager:v0.27.0
    network_mode: host
    restart: unless-stopped
    command:
      - --config.file=/etc/alertmanager/alertmanager.yaml
      - --storage.path=/alertmanager
      - --web.listen-address=127.0.0.1:9093
      - --cluster.listen-address=
    volumes:
      - ./alertmanager.yaml:/etc/alertmanager/alertmanager.yaml:ro
      - alertmanager:/alertmanager

volumes:
  prometheus:
  alertmanager:
  nats:
  sensor:
  east:
  west:
