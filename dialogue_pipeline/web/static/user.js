import { $, attempt, clearIfSent, contribute, identity, onSubmit, post, showLines } from "./common.js";

let work;

async function next() {
  work = await post("api/lease", { role: "user", worker: identity() });
  $("task").textContent = work.task;
  showLines($("lines"), work.lines);
}

onSubmit($("form"), () => {
  const text = $("text").value;
  return contribute("api/user", { lease: work.lease, text }, next, () => clearIfSent($("text"), text));
});
attempt(next);
