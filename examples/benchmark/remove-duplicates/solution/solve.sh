#!/bin/sh
set -eu
find notes -type f | sort | while IFS= read -r file; do
  find notes -type f | sort | while IFS= read -r earlier && [ "$earlier" != "$file" ]; do
    if cmp -s "$earlier" "$file"; then
      rm "$file"
      break
    fi
  done
done
