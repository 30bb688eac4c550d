import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { onTestFinished } from "vitest";
import { findExecutable } from "../../src/platform/index.ts";
import { temporaryFolder } from "../support/project.ts";

export const CHROMIUM = ["chromium", "chromium-browser", "google-chrome"]
  .map((name) => findExecutable(name, process.cwd(), process.env))
  .find(Boolean);

const FLAGS = [
  "--headless",
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--remote-debugging-pipe",
  // Chromium will not start as root with its sandbox on.
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];

/** A blank tab, steered through the DevTools protocol on a pipe. It closes with the test. */
export async function openTab() {
  const browser = spawn(CHROMIUM, [...FLAGS, `--user-data-dir=${temporaryFolder()}`], {
    stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
  });
  const [, , , orders, replies] = browser.stdio;
  const events = new EventEmitter();
  const exited = once(browser, "exit");
  let unread = "";
  orders.on("error", () => {});
  replies.setEncoding("utf8").on("data", (text) => {
    const messages = (unread + text).split("\0");
    unread = messages.pop();
    for (const message of messages.map((json) => JSON.parse(json))) {
      events.emit(message.method ?? `reply ${message.id}`, message.params ?? message);
    }
  });

  let lastId = 0;
  const call = async (method, params = {}, sessionId = undefined) => {
    const id = ++lastId;
    orders.write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    const gone = exited.then(() => [{ error: { message: "Chromium has ended" } }]);
    const [{ result, error }] = await Promise.race([once(events, `reply ${id}`), gone]);
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  };
  onTestFinished(async () => {
    await call("Browser.close").catch(() => {});
    await exited;
  });

  const { targetId } = await call("Target.createTarget", { url: "about:blank" });
  const { sessionId } = await call("Target.attachToTarget", { targetId, flatten: true });
  const send = (method, params) => call(method, params, sessionId);
  const requests = [];
  events.on("Network.requestWillBeSent", ({ request }) => requests.push(request.url));
  await Promise.all([send("Page.enable"), send("Network.enable")]);

  return {
    send,
    requests,
    visit: (url) =>
      Promise.all([once(events, "Page.loadEventFired"), send("Page.navigate", { url })]),
    /** Runs a function in the page, and returns its result. */
    async evaluate(inPage) {
      const expression = `(${inPage})()`;
      const reply = await send("Runtime.evaluate", { expression, returnByValue: true });
      if (reply.exceptionDetails) throw new Error(reply.result.description);
      return reply.result.value;
    },
  };
}
