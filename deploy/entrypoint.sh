#!/bin/sh
# The image's "threadtap". Docker gives a user other than root no capability but those on a program's file, and Node
# ignores NODE_EXTRA_CA_CERTS and NODE_OPTIONS if its own file has one. So a copy of setpriv has it, and hands it on.
home=/opt/threadtap
case "${1-}" in
run | doctor)
  exec "$home/setpriv" --inh-caps=+net_raw --ambient-caps=+net_raw node "$home/dist/bin/threadtap.js" "$@"
  ;;
*)
  exec node "$home/dist/bin/threadtap.js" "$@"
  ;;
esac
