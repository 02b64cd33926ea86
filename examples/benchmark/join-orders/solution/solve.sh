#!/bin/sh
set -eu
awk -F, '
  FNR == 1 { next }
  FILENAME == "customers.csv" { name[$1] = $2; next }
  { cents[$2] += $3 }
  END { for (id in name) print name[id] "," cents[id] + 0 }
' customers.csv orders.csv | sort >totals.csv
