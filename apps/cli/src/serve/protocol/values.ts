import { PHASES } from "@paddock/core";
import { z } from "zod";

/** It rises only if an existing client would break. Methods, optional params and result fields can be added. */
export const PROTOCOL_VERSION = 1;
/** The most data in one message, so that no transfer keeps the other calls waiting. */
export const CHUNK_BYTES = 256 * 1024;

/** A named result. The Python package has a generated class for each. */
function model<Shape extends z.ZodRawShape>(id: string, description: string, shape: Shape) {
  return z.object(shape).meta({ id, description });
}

const names = z.array(z.string()).readonly();
const rewards = z.record(z.string(), z.number());
const fileType = z.enum(["file", "directory", "symlink", "other"]);
export const phase = z.enum(PHASES);
export const variables = z.record(z.string(), z.string());
export const record = z.record(z.string(), z.unknown());
export const callId = z.union([z.int(), z.string()]);

const inline = z.strictObject({ base64: z.base64() });
export const input = z.union([inline, z.strictObject({ stream: z.literal("input") })]);
export const output = z.union([inline, z.strictObject({ stream: z.string() })]);
export const chunk = z.object({ base64: z.string(), source: z.enum(["stdout", "stderr"]).optional() });

export const exitStatus = model("ExitStatus", "How a command ended. It has an exit code only if it exited.", {
  outcome: z.enum(["exited", "timeout", "out-of-memory", "killed"]),
  exitCode: z.int().nullable(),
  signalNumber: z.int().optional(),
  durationMs: z.number(),
});

export const capabilities = model("Capabilities", "What a provider can do and enforce.", {
  isolated: z.boolean(),
  images: z.boolean(),
  dockerfiles: z.boolean(),
  snapshots: z.boolean(),
  services: z.boolean(),
  users: z.boolean(),
  networkModes: names,
  allowlistEntries: names,
  networkSwitching: z.boolean(),
  networkEvents: z.boolean(),
  resources: names,
  resizableResources: names,
  endpoints: z.boolean(),
  reverseEndpoints: z.boolean(),
  pty: z.boolean(),
  usage: z.boolean(),
  keep: z.boolean(),
  endsWithOwner: z.boolean(),
});

export const fileEntry = model("FileEntry", "One name in a folder.", { name: z.string(), type: fileType });

export const fileStat = model("FileStat", "A path's own properties, without following a link.", {
  type: fileType,
  sizeBytes: z.int(),
  mode: z.int(),
  modifiedAtMs: z.number(),
  linkTarget: z.string().optional(),
});

export const endpoint = model("Endpoint", "A server in the sandbox. Send the headers with every request.", {
  url: z.string(),
  headers: variables,
});

export const sessionProcess = model("SessionProcess", "A live process, with the phase that started it.", {
  pid: z.int(),
  command: z.string(),
  phase,
});

export const usage = model("Usage", "What the sandbox has used, as far as the provider can tell.", {
  cpuTimeMs: z.number().nullable(),
  peakMemoryBytes: z.int().nullable(),
});

const networkEvent = model("NetworkEvent", "Identical blocked requests in one phase.", {
  host: z.string(),
  port: z.int().nullable(),
  protocol: z.enum(["dns", "tcp", "udp", "icmp", "other"]),
  service: z.string().optional(),
  time: z.string(),
  phase,
  count: z.int(),
});

export const networkEvents = model("NetworkEvents", "The traffic that was blocked.", {
  events: z.array(networkEvent),
  droppedCount: z.int(),
});

const droppedHint = model("DroppedHint", "A task's setting that the provider could not enforce.", {
  field: z.string(),
  reason: z.string(),
});

const keptSandbox = model("KeptSandbox", "Shell commands for a sandbox that the keep param leaves.", {
  enterCommand: z.string(),
  removeCommand: z.string(),
});

const step = model("Step", "One step of a task. The first has the number 1.", {
  name: z.string(),
  number: z.int(),
  count: z.int(),
});

const mcpServer = model("McpServer", "A server that the task offers its agent, valid inside the sandbox.", {
  name: z.string(),
  transport: z.enum(["stdio", "sse", "streamable-http"]),
  command: z.string().optional(),
  args: z.array(z.string()).optional(),
  url: z.string().optional(),
  headers: variables.optional(),
});

const scoreWarning = model("ScoreWarning", "A reason why a low score may not be the agent's fault.", {
  code: z.string(),
  message: z.string(),
});

export const verdict = model("Verdict", "The score of a task, or of one of its steps.", {
  rewards,
  scoreWarnings: z.array(scoreWarning),
});

const attemptError = model("AttemptError", "Why an episode has no score.", {
  code: z.string(),
  phase,
  message: z.string(),
});

export const episodeResult = model("EpisodeResult", "How an episode ended. The record is all of its result.json.", {
  status: z.enum(["completed", "error", "cancelled"]),
  rewards: rewards.nullable(),
  error: attemptError.nullable(),
  warnings: z.array(z.string()),
  scoreWarnings: z.array(scoreWarning),
  durationMs: z.number(),
  record,
});

const sandboxInfo = z.object({ id: z.string(), workdir: z.string(), capabilities });

export const sessionInfo = sandboxInfo.extend({
  rootDir: z.string(),
  droppedHints: z.array(droppedHint).readonly(),
  kept: keptSandbox.optional(),
  services: z.array(z.object({ name: z.string(), workdir: z.string() })),
});

export const assignment = z.object({ instruction: z.string(), step: step.optional() });

export const episodeInfo = assignment.extend({
  session: sandboxInfo,
  logDir: z.string(),
  mcpServers: z.array(mcpServer),
  skillsDir: z.string().optional(),
});

export const event = z.object({
  id: callId,
  kind: z.enum(["pull", "build", "warning", "stage", "agent-timeout"]),
  message: z.string(),
  /** For `agent-timeout` in a task with steps, the step's number. */
  step: z.int().optional(),
});

export const errorData = z.object({
  code: z.string(),
  retryable: z.boolean().default(false),
  fromInside: z.boolean().default(false),
  atCapacity: z.boolean().default(false),
  timedOut: z.boolean().optional(),
  path: z.array(z.union([z.string(), z.int()])).optional(),
  layer: z.string().optional(),
  provider: z.string().optional(),
  service: z.string().optional(),
  hint: z.string().optional(),
  reason: z.string().optional(),
});

export type Input = z.output<typeof input>;
export type Output = z.output<typeof output>;
export type Chunk = z.output<typeof chunk>;
export type CallId = z.output<typeof callId>;
export type ServerEvent = z.output<typeof event>;
