# shellcheck shell=sh
# POINTS FOLDER COMMAND...: runs the command on each entry of the folder, and leaves out the mount points. It enters a
# folder that leads to one. POINTS has a slash before each path and two after it, because no path has two in a row.
points=$1
shift
around() {
  folder=$1
  shift
  for entry in "$folder"/* "$folder"/.[!.]* "$folder"/..?*; do
    [ -e "$entry" ] || [ -L "$entry" ] || continue
    case $points in
      */"$entry"//*) ;;
      */"$entry"/*) around "$entry" "$@" ;;
      *) "$@" "$entry" || exit 1 ;;
    esac
  done
}
around "$@"
