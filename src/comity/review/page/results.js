// The figures by threshold, and the policy that the chosen thresholds make.

import { offerPolicy } from "./policy.js";
import { $, fromTemplate } from "./requests.js";

const percent = (share) => Math.round(100 * share);

export function showResults({ findings, policy, command }, answered) {
  $("results-title").textContent = `Results after ${answered} ${answered === 1 ? "comment" : "comments"}`;
  $("findings").replaceChildren(...findings.map((finding) => section(finding, policy)));
  $("command").textContent = command;
  offerPolicy(policy);
}

function section(finding, policy) {
  const element = fromTemplate("finding");
  const { label, positives, negatives } = finding;
  element.querySelector("h3").textContent = `${label}: ${positives} yes, ${negatives} no`;
  element.querySelector(".advice").textContent = advice(finding, policy);
  element.querySelector("table").hidden = !finding.is_scored;
  const rows = finding.estimates.map((each, n) => row(label, each, finding.reached[n], policy));
  element.querySelector("tbody").append(...rows, row(label, {}, 0, policy));
  return element;
}

function advice({ label, is_scored, is_suggested }, policy) {
  if (!is_scored) return "The model lacks this label. Adapt it, as below, to get scores.";
  if (!is_suggested) return "These are too few to suggest thresholds, so those in use stay.";
  const review = `Suggested: review from ${policy.review[label]}, the best balance of precision and recall`;
  return Object.hasOwn(policy.block, label)
    ? `${review}; block from ${policy.block[label]}, where precision is surely high.`
    : `${review}. No threshold is surely precise enough to block.`;
}

/** Returns a threshold's row. With no threshold, it is the row for taking no action. */
function row(label, { threshold, precision, recall }, reached, policy) {
  const element = fromTemplate("estimate");
  const [from, held, precisionCell, recallCell] = element.children;
  from.textContent = threshold ?? "never";
  held.textContent = `${(100 * reached).toFixed(1)}%`;
  showShare(precisionCell, precision);
  showShare(recallCell, recall);
  for (const radio of element.querySelectorAll("input")) {
    const table = policy[radio.value];
    radio.name = `${radio.value} ${label}`;
    radio.ariaLabel = `${label}: ${radio.value} ${threshold ? `from ${threshold}` : "never"}`;
    radio.checked = table[label] === threshold;
    radio.addEventListener("change", () => {
      if (threshold) table[label] = threshold;
      else delete table[label];
      offerPolicy(policy);
    });
  }
  return element;
}

function showShare(cell, share) {
  if (!share) return cell.append("-");
  const interval = document.createElement("small");
  interval.textContent = `${percent(share.low)} to ${percent(share.high)}`;
  cell.append(`${percent(share.value)}%`, interval);
}
