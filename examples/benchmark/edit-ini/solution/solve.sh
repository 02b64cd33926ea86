#!/bin/sh
set -eu
awk '/^\[/ { section = $0 } section == "[database]" && $1 == "port" { $3 = 6432 } { print }' service.ini >service.new
mv service.new service.ini
