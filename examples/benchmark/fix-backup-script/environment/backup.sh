#!/bin/sh
mkdir $2
for file in $1/*.txt; do
  cp $file $2/$(basename $file).bak
done
