# The sensor with Prometheus, Alertmanager and Grafana. Edit threadtap.yaml, and then:
#   GRAFANA_PASSWORD=... docker compose -f deploy/compose.yaml up -d
#   docker exec threadtap-threadtap-1 threadtap link --config /etc/threadtap/threadtap.yaml
# All share the host's network, which the sensor has to see, and listen on loopback alone.
name: threadtap

services:
  threadtap:
    build: { context: .., dockerfile: deploy/Dockerfile }
    network_mode: host
    cap_drop: [ALL]
    cap_add: [NET_RAW]
    read_only: true
    ulimits: { core: 0 }
    logging: { driver: local }
    restart: unless-stopped
    stop_grace_period: 1m
    volumes:
      - ./threadtap.yaml:/etc/threadtap/threadtap.yaml:ro
      - archive:/var/lib/threadtap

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

  grafana:
    image: grafana/grafana:11.2.0
    network_mode: host
    restart: unless-stopped
    environment:
      GF_SERVER_HTTP_ADDR: 127.0.0.1
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?choose a password for Grafana's admin}
      GF_ANALYTICS_REPORTING_ENABLED: 'false'
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/provisioning/dashboards/threadtap.json
    volumes:
      - ./grafana:/etc/grafana/provisioning:ro
      - grafana:/var/lib/grafana

volumes:
  archive:
  prometheus:
  alertmanager:
  grafana:
