#!/bin/sh
set -eu
cat >backup.sh <<'SCRIPT'
#!/bin/sh
set -e
mkdir -p "$2"
for file in "$1"/*.txt; do
  [ ! -f "$file" ] || cp "$file" "$2/${file##*/}.bak"
done
SCRIPT
