// The table of scores and thresholds, and the action that they lead to.

import { offerPolicy } from "./policy.js";
import { $, fromTemplate } from "./requests.js";

const ACTIONS = ["block", "review"]; // In order of precedence.
const NEVER = 101; // A slider's last step, after the hundredths.
const STORAGE_KEY = "comity-thresholds";
const rows = new Map();
let served; // The server's policy.
let tables; // {review: {label: threshold}, block: {...}}, as the sliders have them.

const servedTables = () => JSON.stringify({ review: served.review, block: served.block });
const thresholdOf = (action, label) => (Object.hasOwn(tables[action], label) ? tables[action][label] : null);
const reaches = (score, action, label) => score >= (thresholdOf(action, label) ?? Infinity);

/** Builds a row a label. `changed` runs whenever a threshold moves. */
export function setUp(model, changed) {
  served = model.policy;
  tables = recalled() ?? JSON.parse(servedTables());
  const update = () => {
    showThresholds();
    remember();
    changed();
  };
  for (const label of model.labels) addRow(label, update);
  $("reset").addEventListener("click", () => {
    tables = JSON.parse(servedTables());
    update();
  });
  showThresholds();
}

function addRow(label, update) {
  const row = fromTemplate("label-row");
  row.querySelector(".name").textContent = label;
  row.querySelector("meter").ariaLabel = `${label} score`;
  for (const action of ACTIONS) {
    const slider = row.querySelector(`.${action}-from input`);
    slider.ariaLabel = `${label}: ${action} from`;
    slider.addEventListener("input", () => {
      if (slider.valueAsNumber === NEVER) delete tables[action][label];
      else tables[action][label] = slider.valueAsNumber / 100;
      update();
    });
  }
  rows.set(label, row);
  $("labels").append(row);
}

function showThresholds() {
  for (const [label, row] of rows) {
    for (const action of ACTIONS) {
      const threshold = thresholdOf(action, label);
      const [slider, figure] = row.querySelector(`.${action}-from`).children;
      slider.value = threshold === null ? NEVER : Math.round(threshold * 100);
      figure.textContent = slider.ariaValueText = threshold?.toFixed(decimals(threshold)) ?? "never";
    }
  }
  const isMoved = JSON.stringify(tables) !== servedTables();
  $("moved").hidden = !isMoved;
  $("reset").disabled = !isMoved;
  offerPolicy({ ...served, ...tables });
}

/** Returns how many decimals show a threshold exactly. */
function decimals(threshold) {
  let count = 2;
  while (count < 17 && Number(threshold.toFixed(count)) !== threshold) count++;
  return count;
}

/** Rounds a score down, so that it shows at or over a threshold only if it is. */
function shownScore(score, label) {
  const count = Math.max(...ACTIONS.map((action) => decimals(thresholdOf(action, label) ?? 1)));
  const nearest = Number(score.toFixed(count));
  return (nearest > score ? nearest - 10 ** -count : nearest).toFixed(count);
}

/** Shows an answer's scores, or none. */
export function showScores(answer) {
  for (const [label, row] of rows) {
    const score = answer?.scores[label];
    row.querySelector("meter").value = score ?? 0;
    row.querySelector(".score").textContent = answer ? shownScore(score, label) : "-";
    row.dataset.action = ACTIONS.find((action) => reaches(score, action, label)) ?? "";
  }
}

/** Returns the action and its reason, by the same order of rules as the server's. */
export function decide({ scores, rule, supported, language }) {
  if (rule?.startsWith("deny:")) return ["block", `It has the denied term “${rule.slice(5)}”.`];
  const lacking = `The model lacks this language (${language}), so a low score says little.`;
  for (const action of ACTIONS) {
    const reached = [...rows.keys()].filter((label) => reaches(scores[label], action, label));
    if (reached.length) {
      const found = `At or over the threshold to ${action}: ${reached.join(", ")}.`;
      return [action, supported ? found : `${found} ${lacking}`];
    }
  }
  if (!supported) return ["review", lacking];
  if (rule === "unscored") return ["review", "It has nothing that the model can read."];
  return ["allow", "No score reaches a threshold."];
}

// Moved thresholds outlast a reload, but not a change to the server's own.
function remember() {
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify({ from: servedTables(), tables }));
  } catch {} // The browser may forbid storage.
}

function recalled() {
  try {
    const stored = JSON.parse(localStorage.getItem(STORAGE_KEY));
    return stored.from === servedTables() ? stored.tables : null;
  } catch {
    return null;
  }
}
