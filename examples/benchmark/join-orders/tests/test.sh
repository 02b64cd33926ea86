#!/bin/sh
(
  set -ex
  [ "$(cat totals.csv)" = "$(printf 'Ada,1325\nJoao,0\nMina,2399')" ]
)
echo $(($? == 0)) >"$PADDOCK_LOGS_DIR/verifier/reward.txt"
