// Talks to the server, and keeps trying while it cannot be reached.
// The token is kept for the tab: a reload resumes the game, and a second tab is a second player.

const RETRY_SECONDS = 1;
const PATIENCE_SECONDS = 8;
const POLL_PATIENCE_SECONDS = 30; // the server holds a poll for 20

export const pause = (seconds = RETRY_SECONDS) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));

// It sends "change" whenever `down` may have changed. The line is down while any request is being tried again.
export const line = Object.assign(new EventTarget(), { down: false });
const failing = new Set();

function report(request, failed) {
  failing[failed ? "add" : "delete"](request);
  line.down = failing.size > 0;
  line.dispatchEvent(new Event("change"));
}

// Resolves to the server's own answer, which has `error` if it is a refusal, and `retried` if it took several tries.
// Resolves to nothing once `signal` is aborted. With `seen`, the server waits until the state has another version.
export async function call(name, { body, seen, signal } = {}) {
  const request = Symbol(name);
  try {
    for (let retried = false; !signal?.aborted; retried = true) {
      const answer = await attempt(name, body, retried ? "" : seen, signal);
      if (signal?.aborted) return;
      if (answer) return { ...answer, retried };
      report(request, true);
      await pause();
    }
  } finally {
    report(request, false);
  }
}

async function attempt(name, body, seen, signal) {
  const controller = new AbortController();
  const abort = () => controller.abort();
  const timer = setTimeout(abort, (seen ? POLL_PATIENCE_SECONDS : PATIENCE_SECONDS) * 1000);
  signal?.addEventListener("abort", abort);
  try {
    const response = await fetch(`api/${name}${seen ? `?seen=${seen}` : ""}`, {
      method: body ? "POST" : "GET",
      headers: { "Content-Type": "application/json", Authorization: `Bearer ${sessionStorage.questToken}` },
      body: body && JSON.stringify(body),
      signal: controller.signal,
    });
    const answer = await response.json();
    return response.ok || (answer.error && answer.message) ? answer : null; // anything else is a proxy's
  } catch {
    return null;
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  }
}
