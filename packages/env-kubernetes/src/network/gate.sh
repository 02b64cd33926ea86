# shellcheck shell=sh
# SECONDS: an init container, which holds back the task's container until the gateway's first rules are in force.
tries=$(($1 * 10))
until nft list table inet paddock >/dev/null 2>&1; do
  [ $((tries -= 1)) -gt 0 ] || exit 1
  sleep 0.1
done
