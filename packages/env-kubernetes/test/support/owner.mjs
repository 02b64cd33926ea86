// Opens a session with the params in its argument, prints its id and waits to be killed.
import { openSession } from "@paddock/core";

const session = await openSession("kubernetes", JSON.parse(process.argv[2]));
console.log(session.id);
