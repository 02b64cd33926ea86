import { type Engine, type EngineProcess, startExec } from "../engine/index.js";

const SHELL = "/bin/sh";
/** A command may have removed the working folder, and the engine would then start no more processes there. */
export const START_FOLDER = "/";

/** The shell that core asks for first. The engine is slow to start one, so that overlaps with the network's set-up. */
export class EarlyShell {
  private starting: Promise<EngineProcess | undefined> | undefined;

  constructor(
    private readonly engine: Engine,
    private readonly containerId: string,
    private readonly env: Record<string, string>,
  ) {}

  start(): void {
    const { engine, containerId, env } = this;
    // After a failure here, core's own call starts another shell and reports why that fails.
    this.starting = startExec(engine, containerId, [SHELL], { env, workdir: START_FOLDER }).then(
      (child) => {
        for (const stream of [child.stdin, child.stdout, child.stderr]) stream.on("error", () => {});
        return child;
      },
      () => undefined,
    );
  }

  /** Gives the shell once, if it is what the caller would start. It ends with the container otherwise. */
  async take(argv: readonly string[], user: string | undefined): Promise<EngineProcess | undefined> {
    if (argv.join(" ") !== SHELL || user !== undefined) return undefined;
    const { starting } = this;
    this.starting = undefined;
    const child = await starting;
    return child?.stdout.destroyed ? undefined : child;
  }

  release(): void {
    void this.take([SHELL], undefined).then((child) => child?.release());
  }
}
