# shellcheck shell=sh disable=SC2317 # control-shell.ts calls these functions.
# The first input of the provider's own shell. The functions use only built-ins, so they work at the pid limit too.
printf PADDOCK_CONTROL 2>/dev/null >/proc/self/comm
trap '' HUP INT TERM
# containerd closes the input of an exec as soon as one of its outputs closes, so stderr is kept open.
exec 3>&2 2>&1

# Prints the pid of watcher.sh, or nothing if the image's ENTRYPOINT has not started it yet.
find_watcher() { read -r pid </dev/termination-log; echo "$pid"; } 2>/dev/null

print_file() { while read -r line; do echo "$line"; done <"$1"; } 2>/dev/null

# Prints "<file> <line>" for the counters of cgroup v2 and v1.
print_usage() {
  for file in cpu.stat memory.peak cpuacct/cpuacct.usage memory/memory.max_usage_in_bytes; do
    [ ! -r "/sys/fs/cgroup/$file" ] || while read -r line; do echo "$file $line"; done <"/sys/fs/cgroup/$file"
  done
}
