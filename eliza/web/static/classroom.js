// The classroom. A visitor's edits stay in their browser, and go to the server with each turn.

import { byId, call, download, make, said, stored } from "./common.js";
import { Editor } from "./editor.js";

const TELETYPE_SPEED = 14; // characters a second, as in the terminal
const [log, input, problem, choice] = ["turns", "text", "problem", "choice"].map(byId);
const chosen = stored("localStorage", "script");
const copyOf = (name) => stored("localStorage", `copy/${name}`);
const talkWith = (name) => stored("sessionStorage", `talk/${name}`);
const editor = new Editor(byId("editor"), edited);

let name, talk, pendingCheck;
let look = {};
let queue = Promise.resolve();

// One request at a time: each turn needs the last one's state, and no visitor takes two of the server's workers.
function inTurn(action) {
  queue = queue.then(action).catch((error) => (problem.textContent = error.message));
}

// Tells whether a turn's line numbers still fit the text.
const fingerprint = (text) => [...text].reduce((sum, each) => (Math.imul(sum, 31) + each.codePointAt(0)) | 0, 0);

async function open(next) {
  const text = copyOf(next).get() ?? (await call(`api/classroom/scripts/${encodeURIComponent(next)}`)).script;
  name = choice.value = next;
  editor.text = text;
  chosen.set(name);
  look = {};
  await run().finally(() => begin(talkWith(name).get()));
}

function begin(saved) {
  talk = saved?.turns ? saved : { state: null, turns: [] };
  talkWith(name).set(talk);
  editor.light([]);
  log.replaceChildren(...(look.greeting ? [reply(look.greeting)] : []));
  talk.turns.forEach((turn) => show(turn));
}

function edited() {
  const saved = copyOf(name).set(editor.text);
  byId("verdict").textContent = saved ? "Checking…" : "This browser cannot keep your edits: download them.";
  clearTimeout(pendingCheck);
  pendingCheck = setTimeout(() => inTurn(check), 700);
}

async function check() {
  await run();
  if (!talk.turns.length) begin(); // with the greeting as it now stands
}

// Checks the script and, given a text, takes a turn.
async function run(text) {
  const script = editor.text;
  const result = await call("api/classroom/run", { script, text, state: text && talk.state });
  problem.textContent = "";
  if (script === editor.text) showFaults(result.faults);
  if ("greeting" in result) {
    look = result;
    log.lang = look.language;
    byId("chat").classList.toggle("teletype", look.teletype);
  }
  return { ...result, script: fingerprint(script) };
}

function showFaults(faults) {
  const errors = faults.filter((each) => each.severity === "error").length;
  const verdict = errors ? `Errors: ${errors}.` : faults.length ? `It runs. Warnings: ${faults.length}.` : "No faults.";
  const isKept = copyOf(name).get() === editor.text;
  byId("verdict").textContent = isKept ? `${verdict} Your edits are kept in this browser.` : verdict;
  editor.fault(faults);
  byId("faults").replaceChildren(...faults.map(({ severity, line, message, fix }) =>
    make("li", { className: severity }, ...lineButton(line), `${severity}: ${message}${fix && `; ${fix}`}`)));
}

function lineButton(line, fits = () => true) {
  const onclick = () => fits() && editor.goTo(line);
  return line ? [make("button", { type: "button", className: "quiet", onclick }, `line ${line}`)] : [];
}

function reply(text, isNew) {
  const letters = isNew && look.teletype ? [...text].map((letter, index) => {
    const struck = make("span", { className: "struck" }, letter);
    struck.style.animationDelay = `${index / TELETYPE_SPEED}s`;
    return struck;
  }) : [text];
  return said("bot", "Program", ...letters);
}

function show(turn, isNew) {
  const fits = () => {
    const same = turn.script === fingerprint(editor.text);
    problem.textContent = same ? "" : "The script has changed since that reply. Say it again to see its lines.";
    return same;
  };
  const light = () => fits() && editor.light(turn.steps.map((step) => step.line).filter(Boolean));
  const rows = turn.steps.flatMap(({ label, text, line, parts }) => [
    make("dt", {}, label),
    make("dd", {}, parts.length ? partsTable(parts) : make("code", {}, text), ...lineButton(line, fits)),
  ]);
  const summary = make("summary", { onclick: () => steps.open || light() }, "How this reply was made");
  const steps = make("details", { className: "steps", lang: "en", open: true }, summary, make("dl", {}, ...rows));
  const asked = said("visitor", "You", turn.text);
  steps.setAttribute("aria-live", "off");
  for (const earlier of log.querySelectorAll("details")) earlier.open = false;
  log.append(asked, reply(turn.reply, isNew), steps);
  log.scrollTop = asked.offsetTop - 8;
  if (turn.script === fingerprint(editor.text)) light();
}

const partsTable = (parts) => make("table", {}, ...parts.map(([element, words], index) => make("tr", {},
  make("th", { scope: "row" }, `${index + 1}`), make("td", {}, make("code", {}, element)), make("td", {}, words || "(nothing)"))));

byId("form").onsubmit = (event) => {
  event.preventDefault();
  const text = input.value.trim();
  input.value = "";
  input.focus();
  if (text) inTurn(async () => {
    try {
      const { reply, steps, state, script } = await run(text);
      if (!steps) throw new Error("The script has errors. Mend them, and send this again.");
      talk.state = state;
      talk.turns.push({ text, reply, steps, script });
      talkWith(name).set(talk);
      show(talk.turns.at(-1), true);
    } catch (error) {
      input.value = `${text} ${input.value}`.trim();
      throw error;
    }
  });
};

byId("again").onclick = () => inTurn(() => begin());
byId("download").onclick = () => download(`${name}.eliza`, new Blob([editor.text], { type: "application/octet-stream" }));
byId("reset").onclick = () => {
  if (!confirm(`Throw away your edits to ${name}?`)) return;
  copyOf(name).set(null);
  talkWith(name).set(null);
  inTurn(() => open(name));
};
choice.onchange = ({ target: { value } }) => inTurn(() => open(value).finally(() => (choice.value = name)));

inTurn(async () => {
  const { scripts } = await call("api/classroom/scripts");
  choice.append(...scripts.map((each) => new Option(each, each)));
  await open(scripts.includes(chosen.get()) ? chosen.get() : scripts[0]);
});
