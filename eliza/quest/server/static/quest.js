// Follows the state on the server, and turns what the player does into moves.

import { call, line, pause } from "./connection.js";
import * as page from "./page.js";

const { $ } = page;
// What a move that is sent again gets, if its first sending arrived and only the response was lost.
const ALREADY_DONE = ["nothing_asked", "game_over", "not_yours", "unknown_visitor"];

let polling = null;
let moves = Promise.resolve();
const underWay = new Set();

async function loadSettings() {
  let settings;
  while (!(settings = await call("settings")).wording) await pause();
  page.applySettings(settings);
}

function forget() {
  polling?.abort();
  sessionStorage.removeItem("questToken");
  sessionStorage.removeItem("questStage");
  page.show(null);
}

// The only source of state, so that two responses can never be shown out of order.
async function poll() {
  polling?.abort();
  const { signal } = (polling = new AbortController());
  for (let seen = "", refused = false; ; ) {
    const news = await call("state", { seen, signal });
    if (news?.retried) await loadSettings(); // the server may have come back in another language
    if (signal.aborted) return;
    if (news.error === "unknown_visitor" && !news.shelved) {
      const wasWaiting = sessionStorage.questStage === "waiting";
      forget();
      return wasWaiting ? act("join", join) : page.notify(news.message);
    }
    if (news.error || refused) page.notify(news.message);
    refused = Boolean(news.error);
    seen = news.version;
    if (news.shelved) page.show(null);
    if (refused) {
      await pause();
    } else {
      sessionStorage.questStage = news.stage;
      page.show(news);
    }
  }
}

// Actions run in order, each for the game that was on the screen. A second click on one that is under way is ignored.
function act(name, action) {
  if (underWay.has(name)) return;
  underWay.add(name);
  const game = page.state?.game;
  const move = async (route, body) => {
    const answer = await call(route, { body: { game, ...body } });
    const refused = answer.error && !(answer.retried && ALREADY_DONE.includes(answer.error));
    page.notify(refused ? answer.message : null);
    return refused ? null : answer;
  };
  moves = moves.then(() => action(move)).catch(reportError).finally(() => underWay.delete(name));
}

async function join(move) {
  const joined = await move("join");
  if (!joined) return;
  sessionStorage.questToken = joined.token;
  sessionStorage.questStage = joined.stage;
  page.show(joined);
  poll();
}

// Resolves to whether the server has what is in the box.
async function save(move) {
  while (!page.isSaved()) {
    const text = page.explanation();
    const answer = await move("explain", { text });
    if (!answer?.result) return false;
    page.noteSaved(text, answer.result.explanation);
  }
  return true;
}

const saveAnd = (route) => act(route, async (move) => (await save(move)) && move(route));

function on(id, kind, handle) {
  $(id).addEventListener(kind, (event) => {
    if (kind === "submit") event.preventDefault();
    handle(event);
  });
}

on("join", "click", () => act("join", join));
on("next", "click", () => saveAnd("next"));
on("accept", "click", () => (page.isAsking() ? page.carryOn() : saveAnd("script")));
on("seek", "click", () => (!page.isAsking() || confirm(page.words.confirm_leave)) && saveAnd("partner"));
on("leave", "click", () => {
  if (!confirm(page.words.confirm_leave)) return;
  act("leave", async (move) => {
    if (!(await save(move))) return;
    polling?.abort();
    if (await move("leave")) forget();
    else poll();
  });
});
on("ask", "submit", () => {
  const question = { text: $("ask-text").value, turn: page.state.turns.length };
  act("ask", async (move) => {
    if ((await move("ask", question)) && $("ask-text").value === question.text) $("ask-text").value = "";
  });
});
on("turns", "click", ({ target }) => {
  if (!target.matches("button")) return;
  const turn = Number(target.value);
  const disputed = !page.state.turns[turn].disputed;
  act("dispute", (move) => move("dispute", { turn, disputed }));
});
on("sheet", "change", page.showStatements);
// Enter on a line of the sheet would press the first button, whatever that says.
on("secrets", "keydown", (event) => event.key === "Enter" && event.target.matches("input") && event.preventDefault());
on("secrets", "submit", ({ submitter: { id, value } }) => {
  const reply = { turn: page.state.turns.length - 1, reading: value };
  if (["affirm", "deny"].includes(id)) {
    const negative = $("negative").checked;
    Object.assign(reply, { reading: (negative ? "~" : "") + page.chosen().name, yes: (id === "affirm") !== negative });
  }
  act(`reply ${reply.turn}`, (move) => move("reply", reply));
});
on("accuse", "submit", () => {
  const answer = new FormData($("accuse")).get("answer");
  act("accuse", (move) => move("accuse", { answer }));
});
on("explain", "submit", () => act("explain", save));
on("explanation", "input", page.showSaved);

line.addEventListener("change", () => page.showConnection(line.down));
addEventListener("beforeunload", (event) => page.isSaved() || event.preventDefault());
// A phone drops the connections of a page that is out of sight, and may not tell it.
document.addEventListener("visibilitychange", () => document.hidden || polling?.signal.aborted !== false || poll());

await loadSettings();
setInterval(page.showClock, 250);
if (sessionStorage.questToken) poll();
else page.show(null);
