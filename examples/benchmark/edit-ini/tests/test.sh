#!/bin/sh
(
  set -ex
  cmp service.ini "$PADDOCK_TESTS_DIR/expected.ini"
)
echo $(($? == 0)) >"$PADDOCK_LOGS_DIR/verifier/reward.txt"
