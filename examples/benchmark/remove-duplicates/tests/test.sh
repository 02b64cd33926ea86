#!/bin/sh
(
  set -ex
  [ "$(find notes -type f | sort | tr '\n' ' ')" = "notes/a.txt notes/b.txt notes/old/a.txt " ]
  [ "$(cat notes/old/a.txt)" = "book the train" ]
)
echo $(($? == 0)) >"$PADDOCK_LOGS_DIR/verifier/reward.txt"
