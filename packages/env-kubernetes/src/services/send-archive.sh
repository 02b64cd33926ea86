# shellcheck shell=sh
# FOLDER NAME MARK: after one line of input, prints a tar stream, the mark and a status of three digits. It then waits
# for the host, because output can be lost at an exit.
PATH=$PATH:/usr/bin:/bin
read -r _ || exit 1
if cd "$1" 2>/dev/null && { [ -e "./$2" ] || [ -L "./$2" ]; }; then
  tar -cf - -- "$2" </dev/null
  printf '%s%03d' "$3" $?
else
  printf '%s404' "$3"
fi
read -r _
