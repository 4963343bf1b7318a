// What the pages share. Text only ever enters a page through append or textContent, so it stays text.

export const $ = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export async function post(path, body = {}) {
  const token = new URLSearchParams(location.search).get("token") ?? "";
  const headers = { "content-type": "application/json", ...(token && { "x-token": token }) };
  let response;
  try {
    response = await fetch(path, { method: "POST", headers, body: JSON.stringify(body) });
  } catch {
    throw new Error("The server cannot be reached. Nothing is lost: try again in a moment.");
  }
  const content = await response.json().catch(() => ({ detail: response.statusText }));
  if (!response.ok) throw Object.assign(new Error(content.detail), { status: response.status });
  return content;
}

export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    $("status").textContent = error.message;
  }
}

// Runs the action for each submission, one at a time.
export function onSubmit(form, action) {
  let busy = false;
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (busy) return;
    busy = true;
    $("status").textContent = "";
    await attempt(action);
    busy = false;
  });
}

// The lines alternate, beginning with the system's. Only new ones are added, so a screen reader says each once.
export function showLines(list, lines) {
  if ([...list.children].some((shown, number) => shown.textContent !== lines[number])) list.replaceChildren();
  for (let number = list.children.length; number < lines.length; number++) {
    list.append(element("p", { className: number % 2 ? "user" : "system" }, lines[number]));
  }
  list.scrollTop = list.scrollHeight;
}

export function showRows({ count, columns, rows }) {
  $("count").textContent = `${count} matching ${count === 1 ? "row" : "rows"}`;
  const line = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell ?? "")));
  $("rows").replaceChildren(line("th", columns), ...rows.map((row) => line("td", columns.map((name) => row[name]))));
}

// Names this tab to the server, so that a reload gets the same work back.
export function identity() {
  sessionStorage.identity ??= crypto.getRandomValues(new Uint32Array(4)).join("-");
  return sessionStorage.identity;
}

// Empties a box whose text has been stored. What was typed there in the meantime stays.
export function clearIfSent(box, sent) {
  if (box.value === sent) box.value = "";
}

// Shows the button that fetches the current work, which is the way on from a refusal or a failed load.
export function offerToGoOn(load) {
  $("onward").hidden = false;
  $("onward").onclick = () => attempt(async () => {
    await load();
    $("onward").hidden = true;
    $("status").textContent = "";
  });
}

// Posts something to be stored. If it has come too late, the form stays as it is until the person goes on.
export async function store(path, body, load) {
  try {
    return await post(path, body);
  } catch (error) {
    if (error.status === 409) offerToGoOn(load);
    throw error;
  }
}

// Stores a contribution, and only then clears its form and loads the next piece of work.
export async function contribute(path, body, load, clear = () => {}) {
  await store(path, body, load);
  clear();
  $("onward").hidden = true;
  $("status").textContent = "Saved, thank you.";
  try {
    await load();
  } catch {
    $("status").textContent = "Saved, thank you. The next one could not be loaded.";
    offerToGoOn(load);
  }
}
