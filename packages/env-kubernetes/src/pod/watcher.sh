# shellcheck shell=sh disable=SC2154
# The main process of a pod. manifest.ts sets timeout, lapsed_code and stopped_code.
#
# It exits when it has had no heartbeat (USR1) for $timeout seconds, or when it is told to stop (USR2). With a timeout
# of 0 it waits for the pod's deadline. It leaves its pid in the one file that every user of a container may write.
PATH=$PATH:/usr/bin:/bin
exec </dev/null >/dev/null 2>&1
printf PADDOCK_INIT >/proc/self/comm
trap '' HUP INT TERM
trap 'has_heartbeat=1' USR1
trap 'exit "$stopped_code"' USR2
echo $$ >/dev/termination-log

# A shell reaps orphans only while it waits for a child. Without sleep, that child stops itself.
# shellcheck disable=SC2317 # It is called through eval.
pause() {
  sleep 5 &
  wait $!
  case $? in 126 | 127)
    (read -r pid _ </proc/self/stat; kill -s STOP "$pid") &
    wait $!
    kill -s KILL $!
  esac
}

has_heartbeat=1
while :; do
  read -r now _ </proc/uptime
  [ -z "$has_heartbeat" ] || has_heartbeat='' end=$((${now%.*} + timeout))
  [ "$timeout" = 0 ] || [ "${now%.*}" -lt "$end" ] || exit "$lapsed_code"
  # `command eval` keeps a failed fork, at the pid limit, from ending the shell.
  command eval pause
done
