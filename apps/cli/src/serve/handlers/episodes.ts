import { onAbort } from "@paddock/core/provider";
import { type Episode, openTask, type RunEvent } from "@paddock/runner";
import { loadInstalledProvider } from "../../input/environment-options.js";
import { isAgentTimeout } from "../error-response.js";
import type { CallId } from "../protocol/values.js";
import type { Context, Handlers } from "./handlers.js";

function reportAgentTimeout({ signal, step }: Episode, id: CallId, notify: Context["notify"]): void {
  onAbort(signal, (reason) => {
    if (!isAgentTimeout(reason)) return;
    notify({ id, kind: "agent-timeout", message: (reason as Error).message, step: step?.number });
  });
}

/** The tests can be stopped only together with their episode. */
function abortingEpisode<Result>(
  id: CallId,
  { call, calls }: Context,
  work: (episode: Episode) => Promise<Result>,
): Promise<Result> {
  const episode = calls.made(id, "episode");
  const stopListening = onAbort(call.signal, () => calls.find(id)?.abort());
  return work(episode).finally(stopListening);
}

export const episodeHandlers: Handlers<"episode"> = {
  async "episode.open"({ path, env, ...options }, { call, notify }) {
    const onEvent = (event: RunEvent): void => {
      if (event.type === "progress") notify({ kind: event.kind, message: event.message });
      else if (event.type === "stage-started") notify({ kind: "stage", message: event.stage });
    };
    const provider = env === undefined ? undefined : await loadInstalledProvider(env);
    const episode = await openTask(path, { ...options, env: provider, signal: call.signal, onEvent });
    call.hold({ episode }, () => episode.close());
    reportAgentTimeout(episode, call.id, notify);
    const { instruction, step, logDir, mcpServers, skillsDir } = episode;
    const { id, workdir, capabilities } = episode.session;
    return { instruction, step, logDir, mcpServers, skillsDir, session: { id, workdir, capabilities } };
  },
  "episode.verify": ({ id }, context) => abortingEpisode(id, context, (episode) => episode.verify()),
  "episode.nextStep": ({ id }, context) =>
    abortingEpisode(id, context, async (episode) => {
      if (!(await episode.nextStep())) return null;
      reportAgentTimeout(episode, id, context.notify);
      return { instruction: episode.instruction, step: episode.step };
    }),
  async "episode.close"({ id }, { calls }) {
    const record = await calls.made(id, "episode").close();
    const { status, rewards, error, warnings, scoreWarnings, durationMs } = record;
    return { status, rewards, error, warnings, scoreWarnings, durationMs, record: { ...record } };
  },
};
