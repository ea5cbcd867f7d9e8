// What the pages share. Text reaches a page only as a text node, never as markup.

export const byId = (id) => document.getElementById(id);

export function make(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

// A bubble in a chat. A screen reader hears who speaks.
export function said(side, speaker, ...content) {
  const name = make("span", { className: "unseen", lang: document.documentElement.lang }, `${speaker}: `);
  return make("p", { className: `said ${side}` }, name, make("bdi", {}, ...content));
}

// Resolves to the response, or throws an Error with the server's `code`.
export async function request(path, body, headers = {}) {
  const post = body && { method: "POST", body: JSON.stringify(body) };
  let response;
  try {
    const signal = AbortSignal.timeout?.(30_000);
    response = await fetch(path, { ...post, signal, headers: { "Content-Type": "application/json", ...headers } });
  } catch {
    throw new Error("The server cannot be reached.");
  }
  if (response.ok) return response;
  const { error = { message: `the server answered ${response.status}` } } = await response.json().catch(() => ({}));
  throw Object.assign(new Error(`${error.message[0].toUpperCase()}${error.message.slice(1)}.`), { code: error.code });
}

export const call = async (...parts) => (await request(...parts)).json();

// A value in "sessionStorage" or "localStorage", which a browser may refuse or have no room in.
export function stored(storage, name) {
  const key = `eliza/1${location.pathname}#${name}`;
  return {
    get() {
      try {
        return JSON.parse(window[storage].getItem(key));
      } catch {
        return null;
      }
    },
    set(value) {
      try {
        if (value === null) window[storage].removeItem(key);
        else window[storage].setItem(key, JSON.stringify(value));
        return true;
      } catch {
        return false;
      }
    },
  };
}

export function download(name, blob) {
  const href = URL.createObjectURL(blob);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
