# A config to start from. docs/configuration.md has every key; "threadtap check FILE" checks it.
data: /var/lib/threadtap

# What to watch. This is the plain HTTP hop of nginx.conf; on a mirror port, name that port and leave the filter out.
interfaces: [lo]
filter: tcp port 8080
# Proxies whose X-Forwarded-For is believed. Without them, every reader would seem to be the proxy.
trustedProxies: [127.0.0.1]

sites:
  - host: forum.example
    aliases: [www.forum.example]
    rules: phpbb # discuz, mybb, nodebb, phpbb, smf, or the path of a rule file
    # pathPrefix: /forum
    # exclude: { boards: [7], threads: [120] }

listen: 127.0.0.1:9464
# Any other address needs a token:
# tokenFile: token

retention:
  # days: 365
  dropDeletedText: false
