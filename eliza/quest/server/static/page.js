// Shows what the server says. Text goes into the page only as text nodes, never as markup.

export const $ = (id) => document.getElementById(id);

export let words = { offline: $("notice").dataset.offline };
export let state = null;
let deadline = 0;
let offline = false;
let notice = "";
let accepted = null; // the explanation as it was typed, and as the server then said that it had it
let declined = null; // the game whose detective has chosen to go on with the script

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

const paragraph = (className, text) => text && element("p", { className }, text);

export function applySettings({ language, wording, limits }) {
  words = wording;
  document.documentElement.lang = language;
  for (const each of document.querySelectorAll("[data-say]")) each.textContent = words[each.dataset.say];
  $("ask-text").maxLength = limits.question;
  $("explanation").maxLength = limits.explanation;
}

export function notify(message) {
  notice = message ?? "";
  showConnection(offline);
}

export function showConnection(down) {
  offline = down;
  const message = offline ? words.offline : notice;
  if ($("notice").textContent !== message) $("notice").textContent = message;
  $("notice").hidden = !message;
  showClock();
}

// With no connection the time is not known: the clock stops if the server is down, and runs on if it is not.
export function showClock() {
  const seconds = Math.max(0, Math.ceil((deadline - performance.now()) / 1000));
  $("time").textContent = offline ? "–:––" : `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  $("clock").classList.toggle("late", !offline && seconds <= 30);
}

export function show(news) {
  const before = state;
  state = news;
  $("loading").hidden = true;
  $("welcome").hidden = Boolean(state);
  $("leave").hidden = !state;
  $("waiting").hidden = state?.stage !== "waiting";
  $("table").hidden = !state?.game;
  $("clock").hidden = state?.stage !== "playing";
  showOffer();
  if (!state?.game) return;
  deadline = performance.now() + state.remaining * 1000;
  showClock();
  if (state.version === before?.version) return;
  const fresh = state.game !== before?.game;
  if (fresh) showCase();
  showTurns();
  showReply(fresh || state.turns.length !== before.turns.length);
  if (!fresh && isAsking() && replies(state) > replies(before)) $("ask").scrollIntoView({ block: "nearest" });
  showSummary();
  showResult(fresh || !before.result);
}

const replies = ({ turns }) => turns.filter((turn) => turn.reply).length;
export const isAsking = () => state?.stage === "playing" && state.role === "detective";
const hasLostPartner = () => ["left", "away"].includes(state?.offer_reason);

function showOffer() {
  const reason = state?.offer_reason;
  const standIn = isAsking() && hasLostPartner();
  const texts = {
    nobody: [words.offer],
    left: [words.partner_left],
    away: [words.partner_away],
    slow: [words.partner_slow],
    script: [words.with_script],
    finished: [words.play_again],
  };
  const settled = standIn && declined === state.game;
  $("offer").hidden = !reason;
  $("offer").classList.toggle("urgent", (hasLostPartner() || reason === "slow") && !settled);
  $("offer-text").textContent = [...(texts[reason] ?? []), standIn && words.script_stands_in].filter(Boolean).join(" ");
  $("accept").hidden = reason === "script" || settled;
  $("seek").hidden = reason === "nobody";
  $("seek").textContent = ["script", "finished"].includes(reason) ? words.join : words.new_partner;
  $("seek").classList.toggle("quiet", $("accept").hidden);
}

export function carryOn() {
  declined = state.game;
  showOffer();
  $("ask-text").focus();
}

function showCase() {
  const { story, secrets } = state;
  const option = (name, value, text) =>
    element("label", {}, element("input", { type: "radio", name, value, required: true }), text);
  $("role").textContent = words[`you_${state.role}`];
  $("mode").textContent = `${words[`mode_${state.mode}`]} ${state.with_script ? words.with_script : ""}`;
  for (const part of ["title", "text", "question"]) $(part).textContent = story[part];
  $("premises").replaceChildren(...story.premises.map((premise) => element("li", {}, premise)));
  $("answers").textContent = story.answers.map((answer) => answer.text).join(" · ");
  $("choices").replaceChildren(...story.answers.map(({ name, text }) => option("answer", name, text)));
  $("secrets").hidden = !secrets;
  $("sheet").replaceChildren(
    ...(secrets?.facts ?? []).map((fact) => option("fact", fact.name, fact.holds ? fact.yes : fact.no)),
  );
  $("solution").textContent = secrets?.solution ?? "";
  $("ask-text").value = "";
  scrollTo(0, 0);
}

function showTurns() {
  const detective = state.role === "detective";
  const dispute = (turn, value) =>
    element("button", { className: "link", value }, turn.disputed ? words.undo : words.dispute);
  $("turns").replaceChildren(
    ...state.turns.map((turn, number) =>
      element(
        "li",
        {},
        paragraph("asked", turn.text),
        paragraph("aside", turn.understood),
        paragraph("replied", turn.reply),
        paragraph("aside", turn.by_script && !state.with_script && words.by_script),
        paragraph("flagged", turn.flagged && words.flagged),
        paragraph("flagged", turn.dodged && words.dodged),
        paragraph("aside", turn.disputed && words.disputed),
        detective && turn.disputable && dispute(turn, number),
      ),
    ),
  );
  const waitsFor = detective ? state.pending && words.awaiting_reply : !state.pending && words.awaiting_question;
  $("status").textContent = (state.stage === "playing" && waitsFor) || "";
  $("ask").hidden = $("accuse").hidden = !isAsking();
  $("ask-send").disabled = state.pending;
}

// The sheet is itself the list of facts to choose from, so it is in view whenever the informant replies.
function showReply(isNewQuestion) {
  const replying = state.role === "informant" && state.pending;
  for (const part of ["pending", "reading", "reply"]) $(part).hidden = !replying;
  $("facts").disabled = !replying;
  if (!replying) return $("secrets").reset();
  if (!isNewQuestion) return;
  $("pending").textContent = state.turns.at(-1).text;
  for (const input of $("sheet").querySelectorAll("input")) input.checked = input.value === suggested()?.name;
  $("negative").checked = state.secrets.suggestion.startsWith("~");
  showStatements();
}

const factNamed = (name) => state.secrets.facts.find((fact) => fact.name === name);
const suggested = () => factNamed(state.secrets.suggestion.replace("~", ""));
export const chosen = () => factNamed(new FormData($("secrets")).get("fact"));

export function showStatements() {
  const [fact, expected] = [chosen(), suggested()];
  $("statements").hidden = !fact;
  $("affirm").textContent = fact?.yes ?? "";
  $("deny").textContent = fact?.no ?? "";
  $("warning").hidden = !fact || !expected || fact === expected;
  $("warning").textContent = words.would_dodge.replace("{question}", () => expected?.question);
  $("secrets").scrollIntoView({ block: "nearest" });
  // On a sheet that is longer than the screen, the buttons float over its lower lines.
  const chosenLine = $("sheet").querySelector(":checked")?.parentElement.getBoundingClientRect();
  if (chosenLine) scrollBy(0, Math.max(0, chosenLine.bottom + 4 - $("reply").getBoundingClientRect().top));
}

function branch({ text, branches }) {
  return element("li", {}, text, branches.length && element("ul", {}, ...branches.map(branch)));
}

function showResult(isNew) {
  const { result } = state;
  $("result").hidden = !result;
  if (!result) return;
  $("outcome").textContent = result.outcome.join(" ");
  $("outcome").className = result.right ? "right" : "wrong";
  $("award").textContent = result.award;
  $("score").textContent = result.score;
  const steps = result.path.map(([step, remark]) => element("li", {}, step, paragraph("aside", remark)));
  $("path").replaceChildren(...(steps.length ? steps : [element("li", { className: "aside" }, words.no_questions)]));
  $("model").hidden = !result.scenario;
  $("scenario").replaceChildren(...(result.scenario ? [branch(result.scenario)] : []));
  $("next").hidden = !result.can_go_on || hasLostPartner();
  $("next").disabled = result.ready;
  // Once a player is ready the next story may start at any moment, and would take an unsaved text with it.
  $("explanation").disabled = result.ready && result.can_go_on;
  if (isNew) {
    $("explanation").value = result.explanation;
    noteSaved(result.explanation, result.explanation);
    $("result").focus({ preventScroll: true });
    $("result").scrollIntoView();
  }
  showSaved();
}

export const explanation = () => $("explanation").value.trim();
export const isSaved = () => !state?.result || explanation() === accepted.typed;

export function noteSaved(typed, stored) {
  accepted = { typed, stored };
  showSaved();
}

export function showSaved() {
  if (!state?.result) return;
  const { ready, can_go_on } = state.result;
  $("saved").textContent = isSaved() ? accepted.stored && words.saved : words.unsaved;
  $("after").textContent = ready && can_go_on ? words.awaiting_partner : "";
}

function showSummary() {
  $("summary").hidden = $("last").hidden = !state.summary;
  $("stories").replaceChildren(
    ...(state.summary ?? []).map(({ title, role, right, outcome, award }) =>
      element(
        "li",
        {},
        element("b", {}, title),
        element("span", { className: "aside" }, ` · ${role}`),
        paragraph(right ? "right" : "wrong", outcome),
        paragraph("aside", award),
      ),
    ),
  );
}
