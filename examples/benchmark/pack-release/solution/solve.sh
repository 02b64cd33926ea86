#!/bin/sh
set -eu
chmod +x project/start.sh
find project -type f ! -name '*.log' -exec tar -cf release.tar {} +
