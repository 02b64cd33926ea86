// An agent loop on the host, whose one tool is a shell in the task's sandbox.
const MAX_TURNS = 30;
const SHELL_TOOL = {
  type: "function",
  function: {
    name: "shell",
    description: "Runs a command in sh, in the task's folder. Nothing carries over between calls but files.",
    parameters: { type: "object", properties: { command: { type: "string" } }, required: ["command"] },
  },
};

async function ask(model, messages, signal) {
  const response = await fetch(`${process.env.MODEL_BASE_URL}/chat/completions`, {
    method: "POST",
    headers: { authorization: `Bearer ${process.env.MODEL_API_KEY}`, "content-type": "application/json" },
    body: JSON.stringify({ model, messages, tools: [SHELL_TOOL] }),
    signal,
  });
  if (!response.ok) throw new Error(`The model's server answered ${response.status}`);
  return (await response.json()).choices[0].message;
}

export async function run({ session, task, model, signal, log }) {
  const messages = [{ role: "user", content: task.instruction }];
  for (let turn = 0; turn < MAX_TURNS; turn++) {
    const reply = await ask(model, messages, signal);
    messages.push(reply);
    if (!reply.tool_calls?.length) return;
    for (const call of reply.tool_calls) {
      const { command } = JSON.parse(call.function.arguments);
      const { outcome, exitCode, stdout, stderr, truncated } = await session.exec(command, {
        timeoutMs: 60_000,
        maxOutputBytes: 16_000,
      });
      log(`$ ${command}\n${stdout}${stderr}`);
      const content = JSON.stringify({ outcome, exitCode, stdout, stderr, truncated });
      messages.push({ role: "tool", tool_call_id: call.id, content });
    }
  }
}
