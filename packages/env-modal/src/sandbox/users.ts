/**
 * Modal starts everything as root. This reads a user as Docker does: a name or a uid, with its own groups unless one
 * follows a colon. Busybox's setpriv cannot change ids, so `su` does there, for a user that the image knows.
 */
const SWITCH_USER = `user=\${1%%:*} group= uid= gid=0 login= home=/
case $1 in *:*) group=\${1#*:};; esac; shift
fail() { echo "$1" >&2; exit 126; }
while IFS=: read -r name _ id own_gid _ dir _; do
  [ "$name" = "$user" ] || [ "$id" = "$user" ] || continue
  login=$name uid=$id gid=$own_gid home=$dir; break
done 2>/dev/null </etc/passwd
[ -n "$uid" ] || case $user in ''|*[!0-9]*) fail "the image has no such user";; *) uid=$user;; esac
case $HOME in ''|/root) export HOME="$home";; esac
find_tool() { PATH=$PATH:/usr/bin:/bin:/usr/sbin:/sbin command -v "$1"; }
if tool=$(find_tool setpriv) && "$tool" --reuid=0 /bin/sh -c : 2>/dev/null; then
  groups=--clear-groups; [ -z "$login" ] || [ -n "$group" ] || groups=--init-groups
  exec "$tool" --reuid="$uid" --regid="\${group:-$gid}" $groups -- "$@"
fi
if [ -n "$login" ] && [ "\${group:-$gid}" = "$gid" ] && tool=$(find_tool su); then
  exec "$tool" -m -s /bin/sh -c 'exec "$0" "$@"' -- "$login" "$@"
fi
if tool=$(find_tool nsenter); then exec "$tool" -F -S "$uid" -G "\${group:-$gid}" -- "$@"; fi
fail "changing the user needs setpriv, su or nsenter in the image"`;

export function asUser(argv: readonly string[], user: string | undefined): string[] {
  const isRoot = user === undefined || user === "0" || user === "root";
  return isRoot ? [...argv] : ["/bin/sh", "-c", SWITCH_USER, "sh", user, ...argv];
}
