# A config to start from. docs/configuration.md has every key; "threadtap check FILE" checks it.
data: /var/lib/threadtap

# What to watch: here, FastCGI to php-fpm. "threadtap doctor" finds yours, and docs/tapping.md has the set-ups.
interfaces: [lo]
filter: tcp port 9000
# Proxies on other machines whose word on a reader's address is believed.
# trustedProxies: [10.0.0.5]
# clientAddressHeader: CF-Connecting-IP

sites:
  - host: forum.example
    aliases: [www.forum.example]
    rules: auto # or a bundled engine, or the path of a rule file
    # pathPrefix: /forum
    # exclude: { boards: [7], threads: [120] }

# "threadtap link --config FILE" prints the address that signs you in.
listen: 127.0.0.1:9464

retention:
  # days: 365
  dropDeletedText: false
