# One config for the sensors and the archive nodes of a cluster: each takes what concerns it. See docs/cluster.md.
nats:
  # In production, three servers and replicas: 3.
  servers: [nats://127.0.0.1:4222]
  replicas: 1
  spool: /var/lib/threadtap-sensor/spool
  # credentialsFile: threadtap.creds
  # tls: { caFile: ca.pem }
  # readerKeyFile: reader.key

# For the sensors.
interfaces: [eth1]
sites:
  - { host: '*.forums.example', rules: phpbb }

# For the archive nodes.
data: /var/lib/threadtap-archive
listen: 127.0.0.1:9464
