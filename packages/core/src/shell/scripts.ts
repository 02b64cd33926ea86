import type { Marker } from "./frame-reader.js";
import { type OwnTools, REQUIRED_TOOLS } from "./own-tools.js";
import { PROCESS_FUNCTIONS } from "./process-tags.js";
import { assignments, printBytes, quoteShell, withArguments } from "./quote.js";
import bootstrap from "./scripts/bootstrap.sh";
import jobFunctions from "./scripts/job.sh";
import { execWithVariables } from "./variables.js";

const OUT_OF_MEMORY_COUNTERS = ["/sys/fs/cgroup/memory.events", "/sys/fs/cgroup/memory/memory.oom_control"];

export interface ShellSettings {
  sessionTag: number;
  detectsOutOfMemory: boolean;
  tools: OwnTools | undefined;
}

/** The first input of a resident shell. */
export function bootstrapScript(marker: Marker, { sessionTag, detectsOutOfMemory, tools }: ShellSettings): string {
  const settings = assignments({
    _pd_marker: marker.format,
    _pd_session_tag: sessionTag,
    _pd_required: REQUIRED_TOOLS.join(" "),
    _pd_tools: tools?.folder ?? "",
    _pd_relay_words: tools?.relay ?? "",
    _pd_memory_counters: detectsOutOfMemory ? OUT_OF_MEMORY_COUNTERS.join(" ") : "",
  });
  return `${PROCESS_FUNCTIONS}\n${jobFunctions}\n${settings}\n${bootstrap}\n`;
}

export interface JobScript {
  argv: readonly string[];
  cwd: string;
  env: Readonly<Record<string, string>>;
  tag: number;
  /** Bytes to inline, or `stream` to give the shell's own stdin to the command, after which the shell exits. */
  stdin: Uint8Array | "stream" | undefined;
  /** False leaves stdout free of markers, so that no byte is ever held back. It ends with the shell. */
  framesStdout: boolean;
  /** A file that takes both outputs. */
  outputPath?: string | undefined;
  /** Paddock's own shell code, which runs in place of a program. It gets `argv`, and its input by calling `input`. */
  ownCode?: string;
}

function commandCode({ argv, env, ownCode }: JobScript): string {
  if (ownCode !== undefined) return withArguments(ownCode, argv);
  // A session of its own keeps a command's `kill 0` away from this shell and from earlier commands' children.
  return execWithVariables(env, `\${_pd_setsid:+"$_pd_setsid" --} ${argv.map(quoteShell).join(" ")}`);
}

/** Hands one command to job.sh, as quoted data. The braces make the shell read all of it before it runs any. */
export function jobScript(marker: Marker, job: JobScript, lingers = false): string {
  const settings = assignments({
    _pd_marker: marker.format,
    _pd_job_tag: job.tag,
    _pd_job_cwd: job.cwd,
    _pd_job_output: job.outputPath ?? "",
    _pd_job_stdin: job.stdin instanceof Uint8Array ? "inline" : (job.stdin ?? ""),
    _pd_job_frames_stdout: job.framesStdout ? "yes" : "",
    _pd_job_lingers: lingers ? "yes" : "",
  });
  const input = job.stdin instanceof Uint8Array ? printBytes(job.stdin) : ":";
  const start = job.ownCode === undefined ? "_pd_job" : "_pd_own_job";
  return `{ ${settings}; _pd_input() { ${input}; }; _pd_exec() { ${commandCode(job)}\n}; ${start}; }\n`;
}

/** Runs Paddock's own shell code in the resident shell itself, which needs no new process. */
export function builtinScript(marker: Marker, code: string): string {
  return `${code} </dev/null; printf '${marker.format}done %s\\n' "$?"; :\n`;
}
