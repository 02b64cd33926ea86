# shellcheck shell=sh disable=SC2154,SC2317 # program.ts sets _pd_mark, and calls the function.
# The shell that runs a service's program. Its stdout is the service's log.
trap : HUP INT TERM
# The pipe is root's, and a program of another user may open it again as /dev/stdout.
PATH=$PATH:/usr/bin:/bin chmod 666 /proc/$$/fd/1 2>/dev/null
# containerd closes the input of an exec as soon as one of its outputs closes, so stderr is kept open.
exec 3>&2 2>/dev/null

# STDIN PROGRAM...: once the host has seen the exit code, it closes stdin. The rest of a side service then ends too.
_pd_run() {
  (
    [ "$1" = open ] || exec </dev/null
    shift
    exec "$@" 2>&1 3>&-
  )
  echo "$_pd_mark $?"
  while read -r _; do :; done
  [ -z "$_pd_ends_container" ] || kill -9 -1
  exit 1
}
