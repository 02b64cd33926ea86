# Params of the command harness. A real agent's set-up is one line, such as `pip install my-agent`.
setup: |
  cat > /tmp/agent.py <<'END'
  import json, os, subprocess, sys, urllib.request

  parameters = {"type": "object", "properties": {"command": {"type": "string"}}, "required": ["command"]}
  tools = [{"type": "function", "function": {"name": "shell", "parameters": parameters}}]
  headers = {"authorization": "Bearer " + os.environ["MODEL_API_KEY"], "content-type": "application/json"}
  messages = [{"role": "user", "content": sys.stdin.read()}]
  for turn in range(30):
      body = json.dumps({"model": os.environ["MODEL_NAME"], "messages": messages, "tools": tools}).encode()
      request = urllib.request.Request(os.environ["MODEL_BASE_URL"] + "/chat/completions", body, headers)
      reply = json.load(urllib.request.urlopen(request))["choices"][0]["message"]
      messages.append(reply)
      if not reply.get("tool_calls"):
          break
      for call in reply["tool_calls"]:
          output = subprocess.getoutput(json.loads(call["function"]["arguments"])["command"])
          messages.append({"role": "tool", "tool_call_id": call["id"], "content": output[-16000:]})
  END
command: python3 /tmp/agent.py < "$PADDOCK_INSTRUCTION_FILE"
env:
  MODEL_BASE_URL: ${MODEL_BASE_URL}
  MODEL_API_KEY: ${MODEL_API_KEY}
