#!/bin/sh
(
  set -ex
  for pair in 1:I 4:IV 49:XLIX 444:CDXLIV 1994:MCMXCIV 3999:MMMCMXCIX; do
    [ "$(sh roman.sh "${pair%:*}")" = "${pair#*:}" ]
  done
)
echo $(($? == 0)) >"$PADDOCK_LOGS_DIR/verifier/reward.txt"
