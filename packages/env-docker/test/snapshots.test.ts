import { listOwned } from "@paddock/core";
import { describe, test } from "vitest";
import { inspectImage } from "../src/engine/index.js";
import docker from "../src/index.js";
import {
  client,
  dockerfileOf,
  engine,
  failureOf,
  from,
  inspect,
  isPodman,
  open,
  output,
  PATIENCE,
} from "./support/engine.js";
import { startOwner } from "./support/owner.js";

describe.skipIf(!engine || isPodman).concurrent("snapshots", () => {
  test("hold the files and the image's settings, and nothing of the session", async ({ expect }) => {
    const dockerfile = dockerfileOf(`${from()}ENV OWN=image\nWORKDIR /srv\nENTRYPOINT ["env"]\nCMD ["true"]`);
    const env_variables = { OWN: "session", TOKEN: "very-secret" };
    await using session = await open({
      setup: { dockerfile, workdir: "/work" },
      user: 77,
      env_variables,
      labels: { team: "a" },
    });
    await session.writeFile("note", "saved");
    const [snapshot, ...meanwhile] = await Promise.all([
      session.snapshot(),
      ...[1, 2, 3].map(() => output(session, "echo $OWN")),
    ]);
    await using _ = snapshot;
    expect(meanwhile).toEqual(["session", "session", "session"]);
    await session.close();

    const image = await inspectImage(client, snapshot.id);
    expect(image.Config).toMatchObject({ Entrypoint: ["env"], Cmd: ["true"] });
    expect(JSON.stringify(image)).not.toContain("very-secret");
    expect(await listOwned(docker)).toContainEqual(
      expect.objectContaining({ kind: "snapshot", name: snapshot.id, state: "live" }),
    );
    await using fork = await open({ setup: { snapshot: snapshot.id } });
    expect(await output(fork, "echo $(cat /work/note) $OWN ${TOKEN-unset} $(id -u) $PWD")).toBe(
      "saved image unset 0 /srv",
    );
    expect((await inspect(fork)).Config.Labels).toMatchObject({ team: "", "paddock.session": fork.id });
  });

  test("can be removed under their forks, and go with the last one", async ({ expect }) => {
    await using session = await open();
    await session.writeFile("/first", "1");
    const parent = await session.snapshot({ keep: true });
    await using fork = await open({ setup: { snapshot: parent.id } });
    await fork.writeFile("/second", "2");
    const child = await fork.snapshot();
    await using last = await open({ setup: { snapshot: child.id } });
    const ids = await Promise.all([parent, child].map(async ({ id }) => (await inspectImage(client, id)).Id));
    expect(await listOwned(docker)).toContainEqual(expect.objectContaining({ name: child.id, state: "live" }));
    await Promise.all([parent.remove(), child.remove()]);
    expect(await failureOf({ setup: { snapshot: child.id } })).toMatchObject({ code: "image_not_found" });
    await fork.close();
    expect(await output(last, "cat /first /second")).toBe("12");
    await last.close();
    expect(await Promise.all(ids.map((id) => inspectImage(client, id)))).toEqual([undefined, undefined]);
  });

  test.for([false, true])("with keep %s, after the owner's SIGKILL", async (keep, { expect }) => {
    using owner = startOwner({ snapshot: { keep } });
    const name = String(await owner.ready()).trim();
    const { Id } = await inspectImage(client, name);
    owner.signal("SIGKILL");

    await expect.poll(owner.owned, PATIENCE).toMatchObject(keep ? [{ id: Id, state: "kept" }] : []);
    if (keep) await client.docker.getImage(name).remove();
  });

  test("of a kept sandbox pass none of its variables or its keeping on to a fork", async ({ expect }) => {
    await using session = await open({
      keep: true,
      lifetime_seconds: 600,
      network: "bridge",
      env_variables: { TOKEN: "t" },
    });
    await using snapshot = await session.snapshot();
    await client.docker.getContainer(session.id).remove({ force: true });
    await using fork = await open({ setup: { snapshot: snapshot.id } });
    expect(await output(fork, "env")).not.toContain("TOKEN");
    expect(await listOwned(docker)).toContainEqual(expect.objectContaining({ name: fork.id, state: "live" }));
  });

  test("are refused while an image's VOLUME holds files", async ({ expect }) => {
    await using session = await open({ setup: { dockerfile: dockerfileOf(`${from()}VOLUME /data`) } });
    await (await session.snapshot()).remove();
    await session.writeFile("/data/file", "x");
    await expect(session.snapshot()).rejects.toMatchObject({
      code: "unsupported",
      message: expect.stringContaining("/data"),
    });
  });
});
