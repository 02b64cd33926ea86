# shellcheck shell=sh
# Finds, lists and kills tagged processes. tag.sh sets `_pd_limits`, and bootstrap.sh sets `_pd_path`.
# shellcheck disable=SC2154,SC2086

# PID PARENT STATE TAG: adds the process to `_pd_found` if it or an ancestor has a tag in the range.
_pd_visit() {
  case $_pd_found in *" $1="*) return;; esac
  case " $_pd_spared " in *" $1 "*) return;; esac
  case " ${_pd_chosen:-$1} " in *" $1 "*) ;; *) set -- "$1" "$2" "$3" 0;; esac
  if [ "$4" -ge "$_pd_first" ] && [ "$4" -le "$_pd_last" ]; then _pd_tag=$4
  else
    case $_pd_found in *" $2="*) ;; *) return;; esac
    _pd_tag=${_pd_found#*" $2="}; _pd_tag=${_pd_tag%% *}
  fi
  [ -z "$_pd_signal" ] || kill -s "$_pd_signal" "$1" || return
  case $3 in Z*) [ -z "$_pd_signal" ] || kill -s KILL "$1"; return;; esac
  _pd_found="$_pd_found $1=$_pd_tag"; _pd_more=1
}

# It starts no process, so it also works in a sandbox that is at its pid limit.
_pd_scan_proc() {
  for _pd_dir in /proc/[0-9]*; do
    _pd_stat=
    while IFS= read -r _pd_line; do _pd_stat=$_pd_stat$_pd_line; done <"$_pd_dir/stat"
    set -- ${_pd_stat##*) }
    [ $# -ge 23 ] || continue
    _pd_tag=0
    [ "${23}" -gt 0 ] && _pd_tag=$((${23} / 1024))
    _pd_visit "${_pd_dir#/proc/}" "$2" "$1" "$_pd_tag"
  done
}

# For systems without /proc. A process titled `paddock-witness GROUP TAG` gives that tag to its whole process group.
_pd_scan_ps() {
  while read -r _pd_pid _pd_parent _pd_group _pd_state _pd_line; do
    _pd_tag=0
    case $_pd_line in
      "paddock-witness "*)
        _pd_line=${_pd_line#* }; _pd_group=${_pd_line%% *}; _pd_tag=${_pd_line#* }; _pd_tag=${_pd_tag%% *}
        case $_pd_groups in *" $_pd_group="*) continue;; esac
        if [ "$_pd_tag" -ge "$_pd_first" ] && [ "$_pd_tag" -le "$_pd_last" ]; then
          _pd_groups="$_pd_groups $_pd_group=$_pd_tag"; _pd_more=1
        fi
        continue;;
      *" PADDOCK_PROCESS_TAG="*) _pd_tag=${_pd_line##*" PADDOCK_PROCESS_TAG="};;
    esac
    case $_pd_groups in *" $_pd_group="*) _pd_tag=${_pd_groups#*" $_pd_group="};; esac
    _pd_visit "$_pd_pid" "$_pd_parent" "$_pd_state" "${_pd_tag%% *}"
  done <<END_OF_LIST
$(PATH=$PATH:/usr/bin:/bin ps axeww -o pid= -o ppid= -o pgid= -o state= -o command=)
END_OF_LIST
}

# FIRST LAST [SIGNAL CHOSEN SPARED]: lists " pid=tag" in `_pd_found` for each tagged process and its descendants.
_pd_find() {
  _pd_first=$1 _pd_last=$2 _pd_signal=$3 _pd_chosen=$4 _pd_spared=$5 _pd_found='' _pd_groups='' _pd_more=1
  while [ -n "$_pd_more" ]; do
    _pd_more=
    if [ -n "$_pd_limits" ]; then _pd_scan_proc; else _pd_scan_ps; fi 2>/dev/null
  done
}

# FIRST LAST [CHOSEN SPARED]: stops the processes as it finds them, so that none can fork, and then kills them all.
# With the two lists of pids, it kills only the chosen processes and their descendants, and skips the spared ones.
_pd_kill() {
  _pd_rounds=0
  while _pd_find "$1" "$2" STOP "$3" "$4"; [ -n "$_pd_found" ]; do
    for _pd_entry in $_pd_found; do kill -s KILL "${_pd_entry%=*}" 2>/dev/null; done
    [ $((_pd_rounds += 1)) -lt 5000 ] || return 1
  done
}

# Prints a command line from stdin on one line. A failed fork must not end the shell, since a command can use up the
# pids: bash needs no fork, and other shells then print the words without spaces.
# shellcheck disable=SC3045 # Only bash runs `read -d`.
_pd_print_words() {
  if [ -n "$BASH_VERSION" ]; then set -f; while read -r -d '' _pd_line; do printf '%s ' $_pd_line; done; set +f
  else command eval "tr '\\000\\n' '  '" || { read -r _pd_line; printf %s "$_pd_line"; }; fi
}

# FIRST LAST: prints "pid=tag command line" for each process.
_pd_list() {
  PATH=$_pd_path; _pd_find "$1" "$2"
  for _pd_entry in $_pd_found; do
    printf '%s ' "$_pd_entry"
    if [ -n "$_pd_limits" ]; then _pd_print_words <"/proc/${_pd_entry%=*}/cmdline"
    else PATH=$PATH:/usr/bin:/bin ps ww -o command= -p "${_pd_entry%=*}" | tr '\n' ' '; fi 2>/dev/null
    echo
  done
}

# PID: prints "yes" unless the process is gone or a zombie.
_pd_is_running() {
  _pd_line=; read -r _pd_line <"/proc/$1/stat"
  case $_pd_line in *") Z "*) ;; *) ! kill -0 "$1" || echo yes;; esac
} 2>/dev/null
