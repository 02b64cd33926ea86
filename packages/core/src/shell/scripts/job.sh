# shellcheck shell=sh
# Runs one command at a time in a resident shell. job.ts reads the result.
#
# Before each job, the host sets the `_pd_job_` variables and a random delimiter, `_pd_marker`. It also defines
# `_pd_exec`, which holds the command, and `_pd_input`, which prints a short input.
#
# The command's outputs pass through pipes of their own. After the output, the shell prints a control line on each:
# `end` on stdout and the exit status on stderr. It prints `free` on both when those pipes have closed, which a
# background child can delay until keeper.sh takes them over, and takes no other job until then. A shell that has given
# its own stdin to the command prints `leaving` instead, and exits.
# shellcheck disable=SC2154

# The delimiter is part of the format, because it holds an escape.
_pd_say() { printf "$_pd_marker%s\n" "$1"; }

_pd_count_memory_kills() {
  _pd_memory_kills=0
  [ -z "$_pd_counter" ] || while read -r _pd_key _pd_value; do
    [ "$_pd_key" != oom_kill ] || _pd_memory_kills=$_pd_value
  done <"$_pd_counter"
}

# Descriptors 4 and 5 are the command's stdout and stderr.
_pd_command() {
  _pd_set_tag "$_pd_job_tag"
  cd "$_pd_job_cwd" 2>/dev/null || {
    if [ -d "$_pd_job_cwd" ]; then _pd_fault=permission_denied
    elif [ -e "$_pd_job_cwd" ]; then _pd_fault=not_directory
    else _pd_fault=file_not_found; fi
    echo "refused=$_pd_fault;" >&2; exit
  }
  exec >&4 2>&5 4>&- 5>&- 6<&-; unset OLDPWD
  _pd_say started >&2
  [ -z "$_pd_job_output" ] || exec >"$_pd_job_output" 2>&1
  _pd_exec
}

# A shell reports a child's death by signal on its own stderr. The callers capture that in `_pd_said`, which tells
# `kill -9 $$` from `exit 137`. They run this in a subshell, so that `kill $PPID` cannot stop the report.
_pd_run() { (_pd_command); echo "status=$?"; }

_pd_report() {
  [ -z "$_pd_job_frames_stdout" ] || _pd_say end >&4
  _pd_before=$_pd_memory_kills
  case $1 in *status=137) _pd_count_memory_kills;; esac
  case $1 in
    *status=*) _pd_message="exit ${1##*status=} $((_pd_memory_kills > _pd_before))";;
    *) _pd_message=broken;;
  esac
  case $1 in
    *refused=*) _pd_message=${1#*refused=}; _pd_message="refused ${_pd_message%%;*}";;
    ?*status=*) _pd_message="$_pd_message signal";;
  esac
  _pd_say "$_pd_message" >&5
}

# Opens a pipe without a fork, to read on descriptor 6 and write on 7. Most shells put a short here-document in a pipe,
# and Linux can open that pipe again for writing. bootstrap.sh tests both, and sets `_pd_has_pipes`.
_pd_open_pipe() {
  exec 6<<END_OF_LINE
.
END_OF_LINE
  read -r _pd_line <&6
  exec 7>/proc/self/fd/6
}

# Four forks: two relays, the command's parent and the command.
_pd_through_own_pipes() {
  _pd_open_pipe; { exec <&6 3>&- 6<&- 7>&-; _pd_relay; } &
  exec 4>&7
  _pd_open_pipe; { exec <&6 >&3 3>&- 4>&- 6<&- 7>&-; _pd_relay; } &
  exec 5>&7
  (
    _pd_open_pipe; exec >&7 2>&7 3>&- 7>&-
    _pd_run; exec >/dev/null 2>&1
    _pd_said=; while read -r _pd_line; do _pd_said=$_pd_said$_pd_line; done <&6
    _pd_report "$_pd_said"
  ) || _pd_report ''
  exec 4>&- 5>&- 6<&- 7>&-
  until wait; do :; done
}

# The same in six forks or more, for macOS and for bash before 5.1. Bash reports no death inside $( ).
# shellcheck disable=SC3045 # Only bash runs `read -d`.
_pd_through_pipelines() {
  {
    if [ -z "$BASH_VERSION" ]; then _pd_said=$(exec 2>&1; _pd_run); _pd_report "$_pd_said"
    else _pd_run 2>&1 | { IFS= read -r -d '' _pd_said; _pd_report "${_pd_said%?}"; }
    fi 5>&1 >/dev/null 3>&- | _pd_relay >&3 4>&-
  } 4>&1 | _pd_relay
}

# Descriptor 3 is the shell's own stderr.
_pd_relayed() {
  _pd_count_memory_kills
  if [ -n "$_pd_has_pipes" ]; then _pd_through_own_pipes; else _pd_through_pipelines; fi
} 3>&2 2>/dev/null

# Where an exit can lose output, the shell waits for the host instead. see-off.ts is the other side.
_pd_leave() {
  _pd_say leaving >&2
  [ -n "$_pd_job_lingers" ] || exit 0
  kill -s STOP $$
  _pd_say drained
  while :; do kill -s STOP $$; done
}

_pd_finish() {
  [ "$_pd_job_stdin" != stream ] || _pd_leave
  _pd_say free; _pd_say free >&2; :
}

_pd_job() {
  [ -n "$_pd_is_prepared" ] || _pd_prepare_jobs
  if [ -z "$_pd_job_stdin" ]; then _pd_relayed </dev/null
  elif [ "$_pd_job_stdin" = inline ]; then _pd_input </dev/null 2>/dev/null | _pd_relayed
  # A program cannot open /dev/stdin if that is a socket, so it gets a pipe instead.
  elif [ -S /dev/stdin ]; then _pd_relay 2>/dev/null | _pd_relayed
  else _pd_relayed; fi
  _pd_finish
}

_pd_own_code() {
  _pd_set_tag "$_pd_job_tag"; _pd_say started >&2
  export PATH="$_pd_path"; unset TAR_OPTIONS
  # shellcheck disable=SC2317 # The code calls it.
  input() { if [ "$_pd_job_stdin" = inline ]; then _pd_input; else cat; fi; }
  _pd_exec
}

# Paddock's own shell code leaves no background child, so it needs no pipes and no new shell. A small write starts no
# program at all.
_pd_own_job() {
  if [ "$_pd_job_stdin" = stream ]; then (_pd_own_code); else (_pd_own_code) </dev/null; fi
  _pd_say "exit $?" >&2; _pd_say end
  _pd_finish
}
