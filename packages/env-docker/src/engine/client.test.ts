import { inspect } from "node:util";
import { expect, it } from "vitest";
import { createClient } from "./client.js";

it("gives dockerode an agent that is cheap to format, whatever sockets it holds", () => {
  const { agent } = createClient({ host: "unix:///absent.sock" }).docker.modem;
  expect(inspect({ agent }, { showHidden: true, depth: null })).toBe("{ agent: Agent }");
});
