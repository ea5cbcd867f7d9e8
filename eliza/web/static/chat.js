// The chat page. The talk is kept for as long as its tab is open, so that a shared computer forgets it.

import { byId, call, make, said, stored } from "./common.js";
import { linked } from "./links.js";

const { greeting, logged, limit, words } = JSON.parse(document.body.dataset.setup);
const calling = new RegExp(words.calling, "iu");
const [log, input, problem, again] = ["turns", "text", "problem", "again"].map(byId);
const kept = stored("sessionStorage", "talk");

let talk;
let sending = Promise.resolve();

function begin(saved) {
  talk = saved?.turns ? saved : { state: null, turns: [] };
  kept.set(talk);
  log.replaceChildren(...(greeting ? [reply(greeting)] : []));
  talk.turns.forEach((turn, index) => log.append(said("visitor", words.you, turn.text), ...answer(turn, index + 1)));
  log.scrollTop = log.scrollHeight;
  report();
}

const reply = (text) => said("bot", words.bot, ...linked(text, calling));

function answer(turn, number) {
  const isLast = number === talk.turns.length;
  return [reply(turn.reply), turn.offers && isLast && choices(turn.offers), logged && marker(turn, number)].filter(Boolean);
}

const choices = (offers) => make("div", { className: "choices row" }, ...offers.map((question, index) => {
  const number = `${index + 1}`;
  return make("button", { type: "button", ariaLabel: `${number}. ${question}`, onclick: () => say(number) }, number);
}));

function marker(turn, number) {
  const mark = make("button", { type: "button", className: "quiet", lang: document.documentElement.lang });
  const label = () => {
    mark.textContent = turn.marked ? words.marked : words.unhelpful;
    mark.setAttribute("aria-disabled", Boolean(turn.marked));
  };
  mark.onclick = async () => {
    if (turn.marked) return;
    try {
      await call("api/unhelpful", { state: talk.state, turn: number });
    } catch (error) {
      return report(error);
    }
    turn.marked = true;
    kept.set(talk);
    label();
  };
  label();
  return mark;
}

async function send(current, text, bubble) {
  try {
    const result = await call("api/chat", { text, state: current.state });
    if (current !== talk) return;
    const turn = { text, reply: result.reply, offers: result.offers };
    talk.state = result.state;
    const nodes = answer(turn, talk.turns.push(turn));
    kept.set(talk);
    log.querySelector(".choices")?.remove();
    bubble.after(...nodes);
    log.scrollTop = nodes[0].offsetTop - 60; // a long reply is read from its start
    report();
  } catch (error) {
    if (current !== talk) return;
    bubble.remove();
    input.value = `${text} ${input.value}`.trim();
    report(error);
  }
}

function report(error) {
  const code = error?.code === "state_too_long" ? "bad_state" : error?.code;
  problem.textContent = error ? (words[code] ?? words.failed).replace("{limit}", limit) : "";
  again.classList.toggle("main", code === "bad_state");
  if (code === "bad_state") again.focus();
}

function say(text) {
  const [current, bubble] = [talk, said("visitor", words.you, text)];
  log.append(bubble);
  log.scrollTop = log.scrollHeight;
  input.focus();
  sending = sending.then(() => send(current, text, bubble)); // each turn needs the state that the last one gave
}

byId("form").onsubmit = (event) => {
  event.preventDefault();
  const text = input.value.trim();
  input.value = "";
  if (text) say(text);
};

again.onclick = () => {
  begin();
  input.focus();
};

if (parent !== window) {
  addEventListener("keydown", (event) => event.key === "Escape" && parent.postMessage("eliza-close", "*"));
  addEventListener("message", (event) => event.source === parent && event.data === "eliza-open" && input.focus());
}

begin(kept.get());
