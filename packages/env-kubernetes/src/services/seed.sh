# shellcheck shell=sh
# VOLUME FOLDER...: fills each empty volume with the image's files in that folder, as Docker does.
set -e
PATH=$PATH:/usr/bin:/bin
while [ $# -gt 0 ]; do
  if [ -z "$(ls -A "$1")" ]; then
    # Kubernetes lets everyone write to a new volume.
    case $(ls -ld "$1") in drwxrwxrwx*) chmod 755 "$1" ;; esac
    [ ! -d "$2" ] || cp -a "$2/." "$1"
  fi
  shift 2
done
