#!/bin/sh
(
  set -ex
  rm -rf check
  mkdir -p "check/my notes" check/empty
  echo milk >"check/my notes/to buy.txt"
  echo skip >"check/my notes/photo.png"
  sh backup.sh "check/my notes" "check/new/back up"
  [ "$(ls "check/new/back up")" = "to buy.txt.bak" ]
  [ "$(cat "check/new/back up/to buy.txt.bak")" = milk ]
  sh backup.sh check/empty check/none
  [ -z "$(ls check/none)" ]
)
echo $(($? == 0)) >"$PADDOCK_LOGS_DIR/verifier/reward.txt"
