#!/bin/sh
(
  set -ex
  rm -rf unpacked
  mkdir unpacked
  tar -xf release.tar -C unpacked
  cd unpacked
  [ "$(find project -type f | sort | tr '\n' ' ')" = "project/data/words.txt project/start.sh " ]
  [ "$(project/start.sh)" = started ]
)
echo $(($? == 0)) >"$PADDOCK_LOGS_DIR/verifier/reward.txt"
