import { $, attempt, clearIfSent, contribute, element, identity, onSubmit, post, showLines, store } from "./common.js";

const SIDES = ["first", "second"];
const SCALE = ["1", "2", "3", "4", "5"];
const RATINGS = [
  ["success", "Did you get what the task asked for?", ["yes", "no"]],
  ["comprehension", "How well did it understand you? (5 is best)", SCALE],
  ["naturalness", "How natural were its replies? (5 is best)", SCALE],
];
const COMPARISONS = {
  naturalness: "Which was more natural?",
  comprehension: "Which understood you better?",
  preference: "Which would you rather use?",
  performance: "Which did the task better?",
};
let session;
let side;

function question(name, text, options) {
  const choice = (value) => element("label", {}, element("input", { type: "radio", name, value, required: true }), ` ${value}`);
  return element("fieldset", {}, element("legend", {}, text), ...options.map(choice));
}

function show(step) {
  side = step;
  $("talk").hidden = side > 1;
  $("questions").hidden = side < 2;
  if (side > 1) return $("questions").querySelector("input").focus();
  $("step").textContent = `Do the task with the ${SIDES[side]} assistant`;
  showLines($("lines"), session.lines[side]);
  $("text").focus();
}

async function begin() {
  session = await post("api/session", { rater: identity() });
  $("task").textContent = session.task;
  $("questions").reset();
  show(session.lines[1].length > 1 ? 1 : 0);
}

onSubmit($("form"), async () => {
  const message = { session: session.session, side, seen: session.lines[side].length, text: $("text").value };
  session.lines[message.side] = await store("api/say", message, begin);
  clearIfSent($("text"), message.text);
  show(side);
});

$("done").onclick = () => {
  const begun = session.lines[side].length > 1;
  $("status").textContent = begun ? "" : "Please try the task first.";
  show(side + begun);
};

onSubmit($("questions"), async () => {
  const given = Object.fromEntries(new FormData($("questions")));
  const ratings = SIDES.map((which) => ({
    success: given[`${which}-success`] === "yes",
    comprehension: Number(given[`${which}-comprehension`]),
    naturalness: Number(given[`${which}-naturalness`]),
  }));
  const choices = Object.fromEntries(Object.keys(COMPARISONS).map((name) => [name, given[name]]));
  const rated = session.session;
  await contribute("api/rate", { session: rated, answers: { ratings, ...choices } }, begin);
  if (session.session !== rated) $("status").append(" Here is another task, if you would like one.");
});

for (const which of SIDES) {
  $("questions").append(
    element("h2", {}, `The ${which} assistant`),
    ...RATINGS.map(([name, text, options]) => question(`${which}-${name}`, text, options)),
  );
}
$("questions").append(
  element("h2", {}, "Both"),
  ...Object.entries(COMPARISONS).map(([name, text]) => question(name, text, [...SIDES, "tie"])),
  element("button", {}, "Submit"),
);
attempt(begin);
