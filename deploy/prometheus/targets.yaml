# The daemons to scrape. For a cluster, put cluster.targets.yaml in this file's place.
- targets: [127.0.0.1:9464]
