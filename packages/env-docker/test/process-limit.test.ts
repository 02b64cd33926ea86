import { describe, test } from "vitest";
import { dockerfileOf, engine, from, open, PATIENCE } from "./support/engine.js";

const FILL = `import os, time
while True:
    try:
        if not os.fork(): time.sleep(600)
    except OSError: print("full", flush=True); time.sleep(0.01)`;

describe.skipIf(!engine).concurrent("a sandbox with no free pid", () => {
  test.for(["dash", "bash"])("still lists its processes, where /bin/sh is %s", async (shell, { expect }) => {
    const dockerfile = dockerfileOf(`${from(engine.images.debian)}RUN ln -sf ${shell} /bin/sh\n`);
    await using session = await open({ setup: { dockerfile }, pids_limit: 48 });
    await session.processes();
    let said = "";
    const onOutput = () => {
      said = "full";
    };
    session.exec(["python3", "-c", FILL], { onOutput }).catch(() => {});
    await expect.poll(() => said, PATIENCE).toBe("full");
    const listed = await session.processes();
    expect(listed.filter(({ command }) => command.startsWith("python3")).length).toBeGreaterThan(20);
  });
});
