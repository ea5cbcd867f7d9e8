// Finds the web addresses, e-mail addresses and phone numbers in a reply.

import { make } from "./common.js";

const WEB = /(?<web>\b(?:https?:\/\/|www\.)[^\s<>"“”„«»]+)/u;
const MAIL = /(?<mail>(?<![\w.+-])[\w.+-]+@[\p{L}\d-]+(?:\.[\p{L}\d-]+)+)/u;
const DIGITS = /(?<![\p{L}\d\p{Sc}#/-]|\d[.,:])(?:\+?\d+|\(\+?\d+\))(?:[ \u00a0-]?\(\d+\)|[ \u00a0-]\d{2,}(?![.,:/]\d|[\p{L}\d]|(?<=\s24)\s(?:hour|godz|awr))|(?<=\)|\+\d+)[ \u00a0-]?\d+)*/u;
const CANDIDATE = new RegExp([WEB, MAIL, DIGITS].map((each) => each.source).join("|"), "giu");

const DATE_OR_SPAN = /^(?:\d{4}-\d\d-\d\d|\d\d?-\d\d-\d{4}|(?:19|20)\d\d-(?:19|20)\d\d|[01]\d[03]0-[012]\d[03]0)$/;
const THOUSANDS = /^\d\d?(?:\s\d{3})+$|\s000$/;
const MEASURED = /^(?:[\p{L}\d]|[.,:/]\d|\s?(?:[%\p{Sc}]|(?:zł|pln|gbp|eur|usd|pound|dollar|day|hour|minut|dni|godz|diwrnod|munud)))/iu;

// The reply as text and links. `calling` matches the words that bring in a phone number.
export function linked(text, calling) {
  const nodes = [];
  let done = 0;
  for (const { 0: found, index, groups } of text.matchAll(CANDIDATE)) {
    const label = groups.web ? withoutPunctuation(found) : found;
    let href;
    if (groups.web) href = /^www/i.test(label) ? `https://${label}` : label;
    else if (groups.mail) href = `mailto:${label}`;
    else if (isPhone(label, text.slice(0, index), text.slice(index + label.length), calling)) href = dialled(label);
    else continue;
    nodes.push(text.slice(done, index), make("a", { href, target: "_blank", rel: "noopener noreferrer" }, label));
    done = index + label.length;
  }
  return [...nodes, text.slice(done)];
}

// A closing bracket belongs to an address only if the address opened it.
function withoutPunctuation(address) {
  const trimmed = address.replace(/[.,;:!?…'’\]]+$/u, "");
  const unopened = trimmed.endsWith(")") && trimmed.split(")").length > trimmed.split("(").length;
  return unopened ? withoutPunctuation(trimmed.slice(0, -1)) : trimmed;
}

// A long number is known by its shape. A short one, such as 999, needs a word of calling in its sentence.
function isPhone(number, before, after, calling) {
  const digits = number.replace(/\D/g, "").length;
  if (digits < 3 || digits > 15 || DATE_OR_SPAN.test(number) || MEASURED.test(after)) return false;
  if (/^116\s\d{3}$/.test(number)) return true; // Europe's helplines
  if (digits >= 7 && /^0|\D/.test(number) && !THOUSANDS.test(number)) return true;
  const sentence = before.split(/(?<=\p{L}{4}|\d)[.!?]\s/u).at(-1);
  return calling.test(sentence) && digits !== 4;
}

const dialled = (number) => `tel:${number.replace(/(?<=^\+.*)\(0\)|[^\d+]/g, "")}`;
