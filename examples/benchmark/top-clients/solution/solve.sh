#!/bin/sh
set -eu
awk '$4 >= 400 { failed[$1]++ } END { for (address in failed) print address, failed[address] }' access.log |
  sort -k2,2nr | head -n 2 >top.txt
