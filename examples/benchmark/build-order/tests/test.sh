#!/bin/sh
(
  set -ex
  [ "$(sort order.txt | tr '\n' ' ')" = "app codec http log store " ]
  for pair in codec:log log:http log:store http:app store:app; do
    [ "$(grep -x -e "${pair%:*}" -e "${pair#*:}" order.txt | head -n 1)" = "${pair%:*}" ]
  done
)
echo $(($? == 0)) >"$PADDOCK_LOGS_DIR/verifier/reward.txt"
