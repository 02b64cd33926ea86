import { join } from "node:path";
import { findEngine, findLab } from "@paddock/lab";
import { describe, expect, test } from "vitest";
import { BUNDLED, commandLine, folderWith, paddock, resultsIn, startOnTerminal } from "./fixtures.js";

const engine = findEngine();
const lab = engine && findLab();
const options = { env: engine?.env };
const flagsWith = (params) => [
  "--env",
  "docker",
  "--env-params",
  JSON.stringify({ image: engine.images.busybox, ...params }),
];

describe.skipIf(!engine).concurrent("on Docker", () => {
  test("AgentCompass's example params run with only the image changed", async () => {
    const params = {
      workspace: "/workspace",
      cpus: 2,
      memory: "6g",
      memory_swap: "6g",
      network_policy: "public",
      run_network_policy: "no-network",
      verifier_network_policy: "no-network",
    };
    const cwd = folderWith();
    const { code } = await paddock(
      ["run", join(BUNDLED, "edit-ini"), "oracle", "--output", "out", ...flagsWith(params)],
      { ...options, cwd },
    );
    expect(code).toBe(0);
    expect(resultsIn(join(cwd, "out"))).toMatchObject([
      { rewards: { reward: 1 }, params: { resources: { cpu: 2, memory_mb: 6144 } } },
    ]);
  });

  test("exec takes a user and a folder", async () => {
    const result = await paddock(
      ["exec", ...flagsWith(), "--user", "1500", "--cwd", "/tmp", "--", "sh", "-c", "id -u; pwd"],
      options,
    );
    expect(result).toMatchObject({ code: 0, stdout: "1500\n/tmp\n" });
  });

  test.runIf(process.platform === "linux")(
    "shell gives a terminal of the user's size, where Ctrl-C stops only the command",
    async () => {
      const { child, done, prints } = startOnTerminal(
        `stty rows 31 cols 97; ${commandLine(["shell", ...flagsWith()])}`,
        options,
      );
      await prints("# ");
      child.stdin.write("stty size; sh -c 'echo asleep $((6 * 7)); exec sleep 300'\r");
      await prints("asleep 42");
      child.stdin.write("\x03");
      await prints("^C");
      child.stdin.write("exit 9\r");
      expect(await done).toMatchObject({ code: 9, stdout: expect.stringContaining("31 97") });
    },
  );
});

describe.skipIf(!lab).concurrent("in the lab", () => {
  test("an image that does not exist gives one message", async () => {
    const { code, stderr } = await paddock(
      ["run", BUNDLED, "nop", ...flagsWith({ image: "registry.test/absent:1" })],
      options,
    );
    expect(code).toBe(1);
    expect(stderr.match(/image_not_found in setup/g)).toHaveLength(8);
    expect(stderr.match(/^ {4}.*registry.test\/absent:1/gm)).toHaveLength(1);
  });

  test("exec names the hosts that its policy blocked", async () => {
    const params = { run_network_policy: { network_mode: "allowlist", allowed_hosts: ["allowed.test"] } };
    const script = "wget -qO /dev/null http://allowed.test/ && ! wget -qO /dev/null http://denied.test/";
    const result = await paddock(["exec", ...flagsWith(params), "--", "sh", "-c", script], options);
    expect(result).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("The network policy blocked denied.test"),
    });
  });
});
