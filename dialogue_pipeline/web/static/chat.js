import { $, element, onSubmit, post, showLines, showRows } from "./common.js";

const lines = [];
let context = null;

onSubmit($("form"), async () => {
  const text = $("text").value;
  const reply = await post("v1/turn", { text, context, explain: true });
  context = reply.ended ? null : reply.context;
  $("text").value = "";
  lines.push(text, reply.text);
  showLines($("lines"), lines);
  explain(reply);
  if (reply.ended) $("status").textContent = "That conversation has ended. Your next message starts a new one.";
});

function explain({ explanation, acts, state }) {
  const bars = Object.entries(explanation.beliefs).flatMap(([slot, belief]) =>
    Object.entries(belief).map(([value, p]) => [`${slot} = ${value}`, p]));
  bars.push(...state.requests.map((slot) => [`${slot}?`, context?.state.request_beliefs[slot] ?? 1]));
  const cells = bars.flatMap(([name, value]) =>
    [element("span", {}, `${name} (${value.toFixed(2)})`), element("meter", { value, ariaLabel: name })]);
  $("beliefs").replaceChildren(...(cells.length ? cells : ["No wishes."]));
  showRows(explanation);
  const written = ({ type, slot, value, wish }) =>
    `${type}(${[slot, wish ? JSON.stringify(wish) : value].filter((part) => part !== null).join("=")})`;
  $("acts").replaceChildren(...acts.map((act) => element("code", {}, written(act))));
}

lines.unshift((await (await fetch("v1/greeting")).json()).text);
showLines($("lines"), lines);
