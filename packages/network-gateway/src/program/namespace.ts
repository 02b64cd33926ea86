import { type ChildProcess, spawn } from "node:child_process";
import { closeSync, openSync } from "node:fs";
import { join } from "node:path";
import type { InsideCalls } from "../protocol.js";
import { type Call, openChannel } from "./channel.js";
import { insideCalls } from "./inside-calls.js";
import { ROLE } from "./role.js";
import { runTool } from "./run-tool.js";

/** Each child process gets the namespace as its descriptor 3. */
export const NAMESPACE_PATH = "/proc/self/fd/3";
const ENTER = ["nsenter", `--net=${NAMESPACE_PATH}`, "--"] as const;

/** Every other gateway is in its sandbox's namespace already, and has no right to enter one. */
const IS_OUTSIDE = ROLE === "host";
const callHere = ((method, request) => insideCalls[method](request as never)) as Call<InsideCalls>;

interface Inside {
  child: ChildProcess;
  call: Call<InsideCalls>;
  users: number;
  idleTimer?: NodeJS.Timeout;
}

/**
 * A sandbox's network namespace. It is held by a file descriptor, so a reused pid cannot point to another namespace.
 */
export class Namespace {
  private descriptor: number | undefined;
  private inside: Inside | undefined;

  constructor(pid: number = process.pid) {
    this.descriptor = openSync(`/proc/${pid}/ns/net`, "r");
  }

  private get openDescriptor(): number {
    if (this.descriptor === undefined) throw new Error("the sandbox is closed");
    return this.descriptor;
  }

  /** nft applies a script as one atomic transaction. */
  async nft(args: string[], script = ""): Promise<string> {
    return runTool("nft", IS_OUTSIDE ? [...ENTER, "nft", ...args] : ["nft", ...args], script, this.openDescriptor);
  }

  /** Runs commands of `ip` in the namespace. */
  async ip(commands: string[]): Promise<void> {
    await runTool("ip", [...ENTER, "ip", "-batch", "-"], commands.join("\n"), this.openDescriptor);
  }

  /** Runs commands of `ip` in the gateway's own namespace. They can name this one as `NAMESPACE_PATH`. */
  async ipOutside(commands: string[]): Promise<void> {
    await runTool("ip", ["ip", "-batch", "-"], commands.join("\n"), this.openDescriptor);
  }

  /** Runs `work` with a helper process in the namespace. The helper stays for `lingerMs` in case more work follows. */
  async withInside<T>(lingerMs: number, work: (call: Call<InsideCalls>) => Promise<T>): Promise<T> {
    if (!IS_OUTSIDE) return work(callHere);
    if (!this.inside?.child.connected) {
      const child = spawn(ENTER[0], [...ENTER.slice(1), process.execPath, join(__dirname, "inside.cjs")], {
        stdio: ["ignore", "ignore", "inherit", this.openDescriptor, "ipc"],
      });
      this.inside = { child, call: openChannel(child), users: 0 };
      child.on("error", (error) => console.error(error.message));
    }
    const { inside } = this;
    clearTimeout(inside.idleTimer);
    inside.users++;
    try {
      return await work(inside.call);
    } finally {
      if (--inside.users === 0) inside.idleTimer = setTimeout(() => this.dismiss(inside), lingerMs);
    }
  }

  private dismiss(inside: Inside): void {
    if (this.inside === inside) this.inside = undefined;
    clearTimeout(inside.idleTimer);
    inside.child.kill("SIGKILL");
  }

  close(): void {
    if (this.inside) this.dismiss(this.inside);
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
  }
}
