#!/bin/sh
set -eu
awk '
  function visit(module,    count, needs, position) {
    if (seen[module]++) return
    count = split(line[module], needs, " ")
    for (position = 2; position <= count; position++) visit(needs[position])
    print module
  }
  { line[$1] = $0 }
  END { for (module in line) visit(module) }
' modules.txt >order.txt
