#!/bin/sh
(
  set -ex
  [ "$(cat top.txt)" = "$(printf '192.0.2.7 3\n192.0.2.23 2')" ]
)
echo $(($? == 0)) >"$PADDOCK_LOGS_DIR/verifier/reward.txt"
