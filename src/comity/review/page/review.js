// Showing one comment at a time, and sending the answers.

import { $, ask, clearFailure, fromTemplate, showFailure } from "./requests.js";
import { showResults } from "./results.js";

const MOVED_ON = 409;
let state;
let isWaiting = false;

const boxes = () => [...$("ticks").querySelectorAll("input")];
const ticked = () => boxes().filter((box) => box.checked).map((box) => box.value);
const hasOneLabel = () => state.labels.length === 1;

/** Runs one exchange with the server. Keys and taps do nothing until it has ended. */
async function exchange(work) {
  if (isWaiting) return;
  isWaiting = true;
  clearFailure();
  const slow = setTimeout(() => $("count").classList.add("busy"), 300);
  try {
    await work();
  } catch (error) {
    showFailure(error, () => exchange(work));
  }
  clearTimeout(slow);
  $("count").classList.remove("busy");
  isWaiting = false;
}

/** Sends a change. If another tab got there first, or this is a repeat, it only catches up. */
async function send(path, body) {
  try {
    state = await ask(path, body);
  } catch (error) {
    if (error.status !== MOVED_ON) throw error;
    state = await ask("state");
  }
}

function answer(labels) {
  const body = { id: state.current.id, labels };
  exchange(async () => {
    await send("answer", body);
    await show(state.answered === state.goal);
  });
}

function undo() {
  const { id, labels } = state.last;
  exchange(async () => {
    await send("undo", { id });
    await show(false);
    for (const box of boxes()) box.checked = state.current?.id === id && labels?.includes(box.value);
  });
}

async function show(wantsResults) {
  const atResults = wantsResults || !state.current;
  if (atResults) showResults(await ask("results"), state.answered);
  else showComment();
  $("results").hidden = !atResults;
  $("labelling").hidden = $("controls").hidden = atResults;
  $("switch").hidden = false;
  $("switch").textContent = !atResults ? "Results" : state.current ? "Keep labelling" : "Undo the last";
  $(atResults ? "results-title" : "comment").focus({ preventScroll: true });
  scrollTo(0, 0);
}

function showComment() {
  const { current, last, answered, goal } = state;
  $("comment").textContent = current.text;
  $("place").textContent = current.place;
  Object.assign($("progress"), { max: goal, value: answered });
  $("count").textContent = answered < goal ? `${answered} of ${goal} done` : `${answered} done`;
  $("undo").disabled = !last;
  const saved = last?.labels ? last.labels.join(", ") || $("no").firstChild.textContent : "can't tell";
  $("last").textContent = last ? `Saved: ${saved.toLowerCase()}` : "";
  $("ticks").hidden = hasOneLabel();
  $("ticks").replaceChildren(...state.labels.map(tickBox));
  const [name, key] = $("yes").children;
  const first = state.labels[0];
  name.textContent = hasOneLabel() ? first[0].toUpperCase() + first.slice(1) : "Save";
  key.textContent = hasOneLabel() ? "Y" : "Enter";
}

function tickBox(label, number) {
  const tick = fromTemplate("tick");
  const [box, name, key] = tick.children;
  box.value = name.textContent = label;
  key.textContent = number < 9 ? number + 1 : "";
  return tick;
}

function onKey(event) {
  const key = event.key?.toLowerCase();
  const isForTarget = event.target === $("key") || (key === "enter" && event.target.matches("button"));
  if (event.ctrlKey || event.metaKey || event.altKey || isForTarget || $("controls").hidden) return;
  const yesKeys = hasOneLabel() ? { y: "yes", arrowright: "yes" } : { enter: "yes", arrowright: "yes" };
  const id = { n: "no", arrowleft: "no", s: "skip", u: "undo", backspace: "undo", ...yesKeys }[key];
  const control = id ? $(id) : !hasOneLabel() && boxes()[key - 1];
  if (!control) return;
  event.preventDefault();
  if (!event.repeat) control.click(); // A key that is held down would label comments unseen.
}

$("no").addEventListener("click", () => answer([]));
$("yes").addEventListener("click", () => answer(hasOneLabel() ? state.labels : ticked()));
$("skip").addEventListener("click", () => answer(null));
$("undo").addEventListener("click", undo);
$("switch").addEventListener("click", () => {
  if (state.current) exchange(() => show($("results").hidden));
  else undo();
});
document.addEventListener("keydown", onKey);

exchange(async () => {
  state = await ask("state");
  $("no").firstChild.textContent = hasOneLabel() ? `Not ${state.labels[0]}` : "None of these";
  await show(state.answered === state.goal);
});
