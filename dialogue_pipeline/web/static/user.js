import { $, attempt, contribute, identity, onSubmit, post, showLines } from "./common.js";

let work;

async function next() {
  work = await post("api/lease", { role: "user", worker: identity() });
  $("task").textContent = work.task;
  showLines($("lines"), work.lines);
}

onSubmit($("form"), () =>
  contribute("api/user", { lease: work.lease, text: $("text").value }, () => {
    $("text").value = "";
    return next();
  }));
attempt(next);
