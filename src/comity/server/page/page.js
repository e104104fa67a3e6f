// Scoring what is typed, and showing the verdict.

import { $, ask, clearFailure, showFailure } from "./requests.js";
import { decide, setUp, showScores } from "./thresholds.js";

const TYPING_PAUSE_MS = 120;
let isReady = false;
let answer = null; // For the text as it is now, or else null.
let pending = new AbortController();
let timer;

function showVerdict() {
  const [action, reason] = answer ? decide(answer) : ["", ""];
  $("verdict").dataset.action = $("action").textContent = action;
  $("reason").textContent = reason;
  showScores(answer);
  const wasHidden = $("marked").hidden;
  $("marked").hidden = !answer?.spans.length || action === "allow";
  if (wasHidden && !$("marked").hidden) {
    $("marked").scrollTop = $("marked").querySelector("mark").offsetTop - $("marked").clientHeight / 3;
  }
}

function markSpans(text, spans) {
  // The server counts code points, and JavaScript's strings do not.
  const characters = Array.from(text);
  const pieces = document.createDocumentFragment();
  let done = 0;
  for (const span of spans) {
    const mark = document.createElement("mark");
    mark.textContent = characters.slice(span.start, span.end).join("");
    pieces.append(characters.slice(done, span.start).join(""), mark);
    done = span.end;
  }
  pieces.append(characters.slice(done).join(""));
  $("marked").replaceChildren(pieces);
}

/** Drops the verdict at once, since it was for another text, and asks for a new one. */
function update() {
  pending.abort();
  pending = new AbortController();
  answer = null;
  clearFailure();
  showVerdict();
  $("busy").hidden = !$("text").value.trim();
  clearTimeout(timer);
  timer = setTimeout(score, TYPING_PAUSE_MS, $("text").value, pending.signal);
}

async function score(text, signal) {
  try {
    if (!isReady) {
      setUp(await ask("v1/model", null, signal), showVerdict);
      isReady = true;
      $("rules").hidden = false;
      $("text").focus();
    }
    if (text.trim()) {
      answer = await ask("v1/classify", { text, explain: true }, signal);
      markSpans(text, answer.spans);
    }
    showVerdict();
  } catch (error) {
    if (signal.aborted) return;
    showFailure(error, update);
  }
  $("busy").hidden = true;
}

$("text").addEventListener("input", update);
update();
