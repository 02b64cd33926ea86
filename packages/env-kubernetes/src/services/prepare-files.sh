# shellcheck shell=sh
# SECONDS CONTAINER HOSTS...: writes each container's /etc/hosts, in which @ stands for the pod's address. Unless SECONDS
# is 0, it then waits for receive-files.sh, since a file has to exist before it can be mounted.
set -e
PATH=$PATH:/usr/bin:/bin
tries=$1
shift
while [ $# -gt 0 ]; do
  printf '%s' "$2" | while read -r address names; do
    [ "$address" != @ ] || address=$POD_ADDRESS
    printf '%s\t%s\n' "$address" "$names"
  done >"/paddock-files/hosts-$1"
  shift 2
done

[ "$tries" -gt 0 ] || exit 0
while :; do
  read -r receiver </dev/termination-log || :
  # The owner may have died, so only the time without a receiver counts.
  if ! kill -0 "$receiver" 2>/dev/null; then
    [ ! -e /paddock-files/received ] || exit 0
    [ $((tries -= 1)) -gt 0 ] || exit 1
  fi
  sleep 1
done
