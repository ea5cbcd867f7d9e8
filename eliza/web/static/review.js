// The owner's page. The token comes after the # of the address, which no server or proxy ever sees.

import { byId, call, download, make, request, stored } from "./common.js";

const PAGE = 20; // groups
const kept = stored("sessionStorage", "token");
let token = kept.get();
let view;
let shown = PAGE;

const owner = () => ({ Authorization: `Bearer ${encodeURIComponent(token)}` });
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const note = (text) => make("p", { className: "faint", dir: "auto" }, text);
const total = (members) => members.reduce((sum, each) => sum + each.count, 0);

// An event handler that shows its failure.
const guarded = (action, problem = byId("problem")) => async (event) => {
  event?.preventDefault();
  problem.textContent = "";
  try {
    await action(event);
  } catch (error) {
    problem.textContent = error.message;
    problem.scrollIntoView({ block: "nearest" });
    if (error.code === "bad_token") byId("enter").hidden = false;
  }
};

async function refresh() {
  view = await call("api/review", null, owner());
  byId("enter").hidden = true;
  byId("content").hidden = false;
  byId("title").textContent = `Review: ${view.script}`;
  byId("problem").textContent = [
    view.script_fault && `The script has changed, but is faulty, so the old one still answers. ${view.script_fault}`,
    view.lost && `${counted(view.lost, "turn")} could not be kept while the database was down.`,
  ].filter(Boolean).join(" ");
  const since = view.oldest ? ` since ${new Date(view.oldest * 1000).toLocaleDateString()}` : "";
  const rows = view.decided.filter((each) => each.answer !== null).length;
  byId("summary").textContent = `${counted(view.turns, "turn")} kept${since}. `
    + `${counted(view.groups.flat().length, "question")} to decide, and ${counted(rows, "row")} in the sheet.`;
  byId("decided-count").textContent = counted(view.decided.length, "question");
  byId("decided").replaceChildren(...view.decided.map(decision).reverse());
  showGroups();
}

// What the owner has begun to write for a group outlasts a refresh.
function showGroups() {
  const drafts = new Map([...document.querySelectorAll(".group")].map((form) => [form.dataset.leader, form.answer.value]));
  const forms = view.groups.slice(0, shown).map((members) => group(members, drafts.get(members[0].question)));
  byId("groups").replaceChildren(...(forms.length ? forms : [make("p", {}, "Nothing is waiting.")]));
  byId("more").hidden = shown >= view.groups.length;
}

function group(members, draft) {
  const form = byId("group").content.firstElementChild.cloneNode(true);
  form.dataset.leader = members[0].question;
  form.querySelector("h3").textContent = `Asked ${counted(total(members), "time")}`;
  form.querySelector("ul").append(...members.map(question));
  form.all.hidden = members.length === 1;
  form.all.onclick = () => form.querySelectorAll("input").forEach((box) => (box.checked = true));
  form.pick.append(...view.answers.map((answer) => new Option(answer, answer)));
  form.pick.onchange = () => (form.answer.value = form.pick.value);
  form.answer.value = draft ?? "";
  form.onsubmit = guarded(async ({ submitter }) => {
    const questions = [...form.querySelectorAll("input:checked")].map((box) => box.value);
    const answer = { answer: form.answer.value.trim(), decline: "", omit: null }[submitter.value];
    if (!questions.length) throw new Error("Tick the questions that this is for.");
    if (submitter.value === "answer" && !answer) throw new Error("Pick or write an answer first.");
    const place = [...form.parentNode.children].indexOf(form);
    await call("api/review/decide", { questions, answer }, owner());
    form.answer.value = "";
    await refresh();
    (document.querySelectorAll(".group h3")[place] ?? byId("to-decide")).focus();
  }, form.querySelector(".problem"));
  return form;
}

// Only the first is ticked: questions with like words may need different answers.
function question({ question, declined, marked, unhelpful, chosen }, index) {
  const box = make("input", { type: "checkbox", checked: index === 0, value: question });
  const record = [declined && `Declined ${counted(declined, "time")}.`, marked && `Marked ${counted(marked, "time")}.`];
  return make("li", {},
    make("label", {}, box, make("bdi", {}, question)),
    note(record.filter(Boolean).join(" ")),
    ...unhelpful.map((reply) => note(`Not helpful: ${reply}`)),
    ...chosen.map((reply) => note(`The visitor then chose: ${reply}`)));
}

function decision({ question, answer }) {
  const onclick = guarded(async () => {
    await call("api/review/undo", { questions: [question] }, owner());
    await refresh();
    byId("decided-count").focus();
  });
  const undo = make("button", { type: "button", className: "quiet", ariaLabel: `Undo: ${question}`, onclick }, "Undo");
  const outcome = answer || (answer === null ? "Left out of the sheet." : "To be declined.");
  return make("li", {}, make("div", {}, make("bdi", {}, question), note(outcome)), undo);
}

async function enter(given) {
  token = given ?? token;
  kept.set(token);
  history.replaceState(null, "", location.pathname);
  if (token) await refresh();
  else byId("enter").hidden = false;
}

byId("enter").onsubmit = guarded(() => enter(byId("token").value.trim()));
byId("refresh").onclick = guarded(refresh);
byId("more").onclick = () => {
  shown += PAGE;
  showGroups();
  document.querySelectorAll(".group h3")[shown - PAGE].focus();
};
byId("download").onclick = guarded(async () => {
  download("review.csv", await (await request("api/review/sheet", null, owner())).blob());
});
byId("delete").onsubmit = guarded(async () => {
  const days = byId("days").valueAsNumber;
  if (!confirm(`Delete ${days ? `the turns older than ${counted(days, "day")}` : "every turn"}, for good?`)) return;
  const { deleted } = await call("api/review/delete", { days }, owner());
  byId("deleted").textContent = `Deleted ${counted(deleted, "turn")}.`;
  await refresh();
});
onhashchange = guarded(() => enter(new URLSearchParams(location.hash.slice(1)).get("token")));
onhashchange();
