const $ = (id) => document.getElementById(id);
const rows = new Map();
let defaults = {};
let thresholds = {};
let latest = 0;
let timer;

async function ask(path, body) {
  const key = $("key").value.trim();
  const response = await fetch(key ? `${path}?key=${encodeURIComponent(key)}` : path, {
    method: body ? "POST" : "GET",
    body: body && JSON.stringify(body),
  });
  const reply = await response.json();
  if (response.status === 403) $("key-row").hidden = false;
  if (!response.ok) throw new Error(reply.error.message);
  return reply;
}

function addRow(label) {
  const row = $("label-row").content.firstElementChild.cloneNode(true);
  row.querySelector(".name").textContent = label;
  row.querySelector("meter").ariaLabel = `${label} score`;
  const slider = row.querySelector("input");
  slider.ariaLabel = `${label} threshold`;
  slider.addEventListener("input", () => {
    setThreshold(label, slider.valueAsNumber);
    soon();
  });
  rows.set(label, row);
  $("labels").append(row);
}

function setThreshold(label, value) {
  thresholds[label] = value;
  rows.get(label).querySelector("input").value = value;
  rows.get(label).querySelector(".threshold").textContent = value.toFixed(2);
}

function reset() {
  for (const label of rows.keys()) setThreshold(label, defaults[label]);
}

function show(text, answer) {
  for (const [label, row] of rows) {
    const score = answer?.scores[label];
    row.querySelector("meter").value = score ?? 0;
    row.querySelector(".score").textContent = score?.toFixed(2) ?? "-";
    row.classList.toggle("fired", Boolean(answer?.labels.includes(label)));
  }
  // The server counts code points, and JavaScript's strings do not.
  const characters = Array.from(text);
  const pieces = document.createDocumentFragment();
  let done = 0;
  for (const span of answer?.flagged ? answer.spans : []) {
    const mark = document.createElement("mark");
    mark.textContent = characters.slice(span.start, span.end).join("");
    pieces.append(characters.slice(done, span.start).join(""), mark);
    done = span.end;
  }
  pieces.append(characters.slice(done).join(""));
  $("marked").replaceChildren(pieces);
  $("verdict").classList.toggle("fired", Boolean(answer?.flagged));
}

function verdict(answer) {
  const found = answer.flagged ? `Flagged: ${answer.labels.join(", ")}.` : "Not flagged.";
  return answer.supported ? found : `${found} This is not English, so a low score says little.`;
}

async function update() {
  const turn = ++latest;
  const text = $("text").value;
  try {
    if (!rows.size) {
      const model = await ask("v1/model");
      if (turn !== latest) return;
      defaults = model.thresholds;
      model.labels.forEach(addRow);
      reset();
    }
    const answer = text.trim() ? await ask("v1/classify", { text, thresholds, explain: true }) : null;
    if (turn !== latest) return;
    show(text, answer);
    $("verdict").textContent = answer ? verdict(answer) : "";
  } catch (error) {
    if (turn !== latest) return;
    show("", null);
    $("verdict").textContent = error.message;
  }
}

function soon() {
  clearTimeout(timer);
  timer = setTimeout(update, 120);
}

$("text").addEventListener("input", soon);
$("key").addEventListener("input", soon);
$("reset").addEventListener("click", () => {
  reset();
  soon();
});
update();
