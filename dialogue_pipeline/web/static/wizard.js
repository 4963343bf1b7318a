import { $, attempt, clearIfSent, contribute, element, identity, onSubmit, post, showLines, showRows } from "./common.js";

const goalInputs = new Map();
const requestBoxes = new Map();
let work;
let searches = 0;

const goals = () => Object.fromEntries([...goalInputs].map(([slot, input]) => [slot, input.value]));

async function search() {
  const mine = ++searches;
  const found = await post("api/rows", { goals: goals() }).catch((error) => error);
  if (mine !== searches) return;
  if (found instanceof Error) $("count").textContent = found.message;
  else showRows(found);
}

async function next() {
  work = await post("api/lease", { role: "wizard", worker: identity() }).catch(() => null);
  $("waiting").hidden = Boolean(work);
  $("work").hidden = !work;
  if (!work) return void setTimeout(next, 1000);
  for (const box of [$("finished"), ...requestBoxes.values()]) box.checked = false;
  for (const [slot, input] of goalInputs) input.value = work.goals[slot] ?? "";
  showLines($("lines"), work.lines);
  goalInputs.values().next().value.focus();
  await search();
}

onSubmit($("form"), () => {
  const requests = [...requestBoxes].filter(([, box]) => box.checked).map(([slot]) => slot);
  const turn = { lease: work.lease, goals: goals(), requests, reply: $("reply").value, finished: $("finished").checked };
  return contribute("api/wizard", turn, next, () => clearIfSent($("reply"), turn.reply));
});

attempt(async () => {
  const form = await post("api/form");
  form.goals.forEach(([slot, label, values], number) => {
    const input = element("input", { id: `goal-${number}`, autocomplete: "off", maxLength: 200, oninput: search });
    input.setAttribute("list", `values-${number}`);
    goalInputs.set(slot, input);
    const choices = element("datalist", { id: `values-${number}` }, ...values.map((value) => element("option", { value })));
    $("goals").append(element("label", { htmlFor: input.id }, label), input, choices);
  });
  for (const [slot, label] of form.requests) {
    requestBoxes.set(slot, element("input", { type: "checkbox" }));
    $("requests").append(element("label", {}, requestBoxes.get(slot), ` ${label}`));
  }
  await next();
});
