// Sends an order to the server, and hands on each event of its answer as it comes.
import { unpacker } from "./unpack.js";

const post = (path, body) => fetch(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });

// Gives a promise of the end, which has a method `cancel`. `onBatch` follows the events that came together.
export function work(order, onEvent, onBatch = () => {}) {
  const job = crypto.randomUUID();
  const unpackers = [];

  async function read() {
    const reader = (await post("/api/work", { ...order, job })).body.pipeThrough(new TextDecoderStream()).getReader();
    for (let rest = "", isDone = false; !isDone; ) {
      const { value = "\n", done } = await reader.read();
      const lines = (rest + value).split("\n");
      [rest, isDone] = [lines.pop(), done];
      for (const event of lines.filter(Boolean).map((line) => JSON.parse(line))) {
        if (event.frame) event.frame = (unpackers[event.track] ??= unpacker())(event.frame);
        onEvent(event);
      }
      onBatch();
    }
  }

  const ended = read().catch((error) => {
    if (!(error instanceof TypeError && /fetch|network|load/i.test(error.message))) throw error;
    onEvent({ error: "The server does not answer. Is ponder serve still running?" });
  });
  return Object.assign(ended, { cancel: () => post("/api/cancel", { job }).catch(() => {}) });
}
