# shellcheck shell=sh
# Unpacks the tar stream that follows one empty line. It exits with 42 if that worked, because the exec API reports 0
# for a broken stream too.
PATH=$PATH:/usr/bin:/bin
read -r _ && echo $$ >/dev/termination-log && tar -xpf - -C /paddock-files && cat >/dev/null || exit 1
: >/paddock-files/received
exit 42
