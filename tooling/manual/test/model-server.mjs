// A stand-in for a model. It calls the shell tool with what the instruction has in backticks, and then stops.
// Arguments: the address and the port. It exits on /quit, or after five minutes.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const [address, port] = process.argv.slice(2);
const seen = [];

function replyTo({ messages, tools }) {
  if (messages.length > 1) return { role: "assistant", content: "Done." };
  const [, command] = /`(.*)`/.exec(messages[0].content);
  const call = {
    id: "1",
    type: "function",
    function: { name: tools[0].function.name, arguments: JSON.stringify({ command }) },
  };
  return { role: "assistant", content: null, tool_calls: [call] };
}

const server = createServer(async (request, response) => {
  if (request.url === "/quit") return response.end(JSON.stringify(seen), () => process.exit());
  if (request.headers.authorization !== "Bearer stand-in-key") return response.writeHead(401).end();
  const body = await json(request);
  seen.push(body);
  response.end(JSON.stringify({ choices: [{ message: replyTo(body) }] }));
});
server.listen(Number(port), address, () => console.log(server.address().port));
setTimeout(() => process.exit(1), 300_000);
