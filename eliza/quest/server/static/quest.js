// Shows what the server says, and sends moves. Text goes into the page only as text nodes, never as markup.
// The token is kept for the tab: a reload resumes the game, and a second tab is a second player.

const $ = (id) => document.getElementById(id);
const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));

let words = {};
let state = null;
let deadline = 0;
let polling = null;
let moving = false;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

function notify(message) {
  $("notice").textContent = message ?? "";
  $("notice").hidden = !message;
}

async function call(path, body, signal) {
  const response = await fetch(`api/${path}`, {
    method: body ? "POST" : "GET",
    headers: { "Content-Type": "application/json", Authorization: `Bearer ${sessionStorage.questToken}` },
    body: body && JSON.stringify(body),
    signal,
  });
  const content = await response.json();
  if (!response.ok) throw Object.assign(new Error(content.message), { key: content.error });
  return content;
}

function forget() {
  polling?.abort();
  sessionStorage.removeItem("questToken");
  show(null);
}

// The only source of state, so that two responses can never be shown out of order.
async function poll() {
  polling?.abort();
  const { signal } = (polling = new AbortController());
  let failed = false;
  while (!signal.aborted) {
    try {
      const news = await call(`state?seen=${failed ? "" : (state?.version ?? "")}`, undefined, signal);
      if (failed) notify(null);
      failed = false;
      show(news);
    } catch (error) {
      if (signal.aborted) return;
      notify(error.key ? error.message : words.offline);
      if (error.key === "unknown_visitor") return forget();
      failed = true;
      await pause(1);
    }
  }
}

// Resolves to the server's answer, or to nothing if the move was refused.
async function move(name, body = {}) {
  if (moving) return;
  moving = true;
  try {
    const answer = await call(name, { game: state?.game, ...body });
    notify(null);
    return answer;
  } catch (error) {
    notify(error.key ? error.message : words.offline);
  } finally {
    moving = false;
  }
}

function show(news) {
  const before = state;
  state = news;
  $("welcome").hidden = Boolean(state);
  $("leave").hidden = !state;
  $("waiting").hidden = state?.stage !== "waiting";
  $("offer").hidden = !state?.offer;
  $("table").hidden = !state?.game;
  $("clock").hidden = state?.stage !== "playing";
  if (!state?.game) return;
  deadline = performance.now() + state.remaining * 1000;
  showClock();
  if (state.version === before?.version) return;
  const fresh = state.game !== before?.game;
  if (fresh) showCase();
  showTurns(fresh || state.turns.length !== before.turns.length);
  showResult(fresh || !before.result);
}

function showClock() {
  const seconds = Math.max(0, Math.ceil((deadline - performance.now()) / 1000));
  $("time").textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  $("clock").classList.toggle("late", seconds <= 30);
}

function showCase() {
  const { story, secrets } = state;
  const items = (lines) => lines.map((line) => element("li", {}, line));
  $("role").textContent = words[`you_${state.role}`];
  $("mode").textContent = `${words[`mode_${state.mode}`]} ${state.with_script ? words.with_script : ""}`;
  for (const part of ["title", "text", "question"]) $(part).textContent = story[part];
  $("premises").replaceChildren(...items(story.premises));
  $("answers").textContent = story.answers.map((answer) => answer.text).join(" · ");
  $("choices").replaceChildren(
    ...story.answers.map(({ name, text }) =>
      element("label", {}, element("input", { type: "radio", name: "answer", value: name, required: true }), text),
    ),
  );
  $("secrets").hidden = !secrets;
  $("sheet").replaceChildren(...items(secrets?.sheet ?? []));
  $("solution").textContent = secrets?.solution ?? "";
  $("reading").replaceChildren(
    new Option(words.choose, ""),
    ...(secrets?.readings ?? []).map(({ name, text }) => new Option(text, name)),
  );
  $("ask-text").value = "";
  scrollTo(0, 0);
}

function showTurns(isNewQuestion) {
  const playing = state.stage === "playing";
  const detective = state.role === "detective";
  const line = (className, text) => text && element("p", { className }, text);
  $("turns").replaceChildren(
    ...state.turns.map((turn) =>
      element(
        "li",
        {},
        line("asked", turn.text),
        line("aside", turn.understood),
        line("replied", turn.reply),
        line("aside", turn.by_script && !state.with_script && words.by_script),
        line("flagged", turn.flagged && words.flagged),
      ),
    ),
  );
  const waitsFor = detective ? state.pending && words.awaiting_reply : !state.pending && words.awaiting_question;
  $("status").textContent = [state.partner_left && words.partner_left, playing && waitsFor].filter(Boolean).join(" ");
  $("ask").hidden = $("accuse").hidden = !(playing && detective);
  $("ask-send").disabled = state.pending;
  $("reply").hidden = detective || !state.pending;
  if (!$("reply").hidden && isNewQuestion) {
    const { suggestion, readings } = state.secrets;
    $("reading").value = readings.some(({ name }) => name === suggestion) ? suggestion : "";
    $("reply").scrollIntoView({ block: "nearest" });
  }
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
  $("score").textContent = result.score;
  const steps = result.path.map(([step, remark]) => element("li", {}, step, element("p", { className: "aside" }, remark)));
  $("path").replaceChildren(...(steps.length ? steps : [element("li", { className: "aside" }, words.no_questions)]));
  $("model").hidden = !result.scenario;
  $("scenario").replaceChildren(...(result.scenario ? [branch(result.scenario)] : []));
  $("next").hidden = !result.can_go_on;
  $("next").disabled = result.ready;
  // Once a player is ready the next story may start at any moment, and would take an unsaved text with it.
  $("explanation").disabled = result.ready && result.can_go_on;
  $("after").textContent = [
    result.explanation && words.saved,
    result.last && words.all_played,
    result.ready && result.can_go_on && words.awaiting_partner,
  ].filter(Boolean).join(" ");
  if (isNew) {
    $("explanation").value = result.explanation;
    $("result").focus();
  }
}

async function saveExplanation() {
  const text = $("explanation").value.trim();
  return !state.result || !text || text === state.result.explanation || move("explain", { text });
}

function onSubmit(id, handle) {
  $(id).addEventListener("submit", (event) => {
    event.preventDefault();
    handle(event);
  });
}

$("join").addEventListener("click", async () => {
  const joined = await move("join");
  if (!joined) return;
  sessionStorage.questToken = joined.token;
  show(joined);
  poll();
});
$("accept").addEventListener("click", () => move("script"));
$("next").addEventListener("click", async () => (await saveExplanation()) && move("next"));
$("leave").addEventListener("click", async () => {
  if (state.stage === "playing" && !confirm(words.confirm_leave)) return;
  await saveExplanation();
  polling?.abort();
  if (await move("leave")) forget();
  else poll();
});
onSubmit("ask", async () => {
  const text = $("ask-text").value;
  if ((await move("ask", { text })) && $("ask-text").value === text) $("ask-text").value = "";
});
onSubmit("reply", ({ submitter: { value } }) => {
  const reply = ["yes", "no"].includes(value) ? { reading: $("reading").value, yes: value === "yes" } : { reading: value };
  move("reply", { turn: state.turns.length - 1, ...reply });
});
onSubmit("accuse", () => move("accuse", { answer: new FormData($("accuse")).get("answer") }));
onSubmit("explain", saveExplanation);

const settings = await call("settings");
words = settings.wording;
document.documentElement.lang = settings.language;
for (const each of document.querySelectorAll("[data-say]")) each.textContent = words[each.dataset.say];
$("ask-text").maxLength = settings.limits.question;
$("explanation").maxLength = settings.limits.explanation;
setInterval(showClock, 250);
if (sessionStorage.questToken) poll();
else show(null);
