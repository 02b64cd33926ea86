import { type DriverProcess, PaddockError, quoteShell } from "@paddock/core/provider";
import { keepTail } from "./run-script.js";

/** The owner's timer goes first, so that a session ends as expired and not as lost. */
const LIFETIME_GRACE_SECONDS = 3;

/**
 * PID 1, which nothing inside can signal. It ends at the sandbox's lifetime and, unless the sandbox is kept, when its
 * stdin closes, which the engine does when the owner's connection goes.
 *
 * It only ever waits for a child, since that is when a shell reaps orphans. A command may kill those children, so each
 * round makes new ones and reads the clock. `command eval` keeps a failed fork, at the pid limit, from ending the shell.
 */
const SCRIPT = `PATH=$PATH:/usr/bin:/bin
command -v sleep >/dev/null || { echo 'paddock: no sleep'; read -r line; exit; }
if [ -d "$workdir" ]; then echo 'paddock: ready'; else echo 'paddock: no workdir'; fi
exec 3<&0 >/dev/null 2>&1
read -r now line </proc/uptime; end=$((\${now%.*} + seconds))
round() {
  if [ "$is_kept" ]; then sleep "$1" & wait $!; return; fi
  (read -r line <&3; exit 7) & reader=$!
  (sleep "$1"; kill -9 $reader) & timer=$!
  wait $reader; [ $? != 7 ] || exit 0
}
while read -r now line </proc/uptime; left=$((end - \${now%.*})); [ $left -gt 0 ]; do
  reader= timer=
  command eval 'round $((left < 60 ? left : 60))'
  kill -9 $reader $timer
done`;

/** The script comes through stdin, which keeps it out of `ps` and out of the reach of a `pgrep -f`. */
export const FIRST_PROCESS = ["/bin/sh", "-s", "paddock"];

export interface FirstProcessOrders {
  image: string;
  workdir: string;
  expiresAtMs: number;
  isKept: boolean;
}

/** Resolves when PID 1 has reported. Its outputs are drained from then on, since root inside can write to them. */
export function instructFirstProcess(
  streams: DriverProcess,
  { image, workdir, expiresAtMs, isKept }: FirstProcessOrders,
): Promise<{ hasWorkdir: boolean }> {
  const seconds = Math.min(Math.ceil((expiresAtMs - Date.now()) / 1000) + LIFETIME_GRACE_SECONDS, 2 ** 30);
  const settings = `workdir=${quoteShell(workdir)} seconds=${seconds} is_kept=${isKept ? "yes" : ""}`;
  // In braces, the shell has read all of it before it runs any.
  streams.stdin.write(`{ ${settings}\n${SCRIPT}\nexit; }\n`);
  const tail = keepTail(streams);
  return new Promise((resolve, reject) => {
    const read = (): void => {
      const report = /^paddock: (ready|no workdir|no sleep)$/m.exec(tail())?.[1];
      if (!report) return;
      streams.stdout.off("data", read);
      if (report !== "no sleep") resolve({ hasWorkdir: report === "ready" });
      else reject(new PaddockError("unsupported", `${image} lacks sleep, which sessions need. Add it to the image`));
    };
    const fail = (): void => {
      const hint = /exec format error/.test(tail())
        ? ". It is for another CPU: set platform, or install an emulator"
        : "";
      reject(new PaddockError("open_failed", `/bin/sh did not start in ${image}: ${JSON.stringify(tail())}${hint}`));
    };
    streams.stdout.on("data", read);
    if (streams.stdout.closed) fail();
    // What the shell said last may still be on its way through the other stream.
    else streams.stdout.once("close", () => setImmediate(fail));
  });
}
