// Offering a policy as a file. A page that imports this has #policy, #copy, #download and #copied.

import { $ } from "./requests.js";

// JSON's escapes are TOML's too, but for the delete character, which JSON leaves bare.
const quoted = (text) => JSON.stringify(text).replaceAll("\x7f", "\\u007f");
const tomlKey = (name) => (/^[\w-]+$/.test(name) ? name : quoted(name));

function toml(policy) {
  const head = ["allow", "deny"]
    .filter((key) => policy[key].length)
    .map((key) => `${key} = [${policy[key].map(quoted).join(", ")}]`);
  if (policy.quotes !== "count") head.push(`quotes = ${quoted(policy.quotes)}`);
  const tables = ["review", "block"].map((action) => [
    `[${action}]`,
    ...Object.entries(policy[action]).map(([label, value]) => `${tomlKey(label)} = ${value}`),
  ]);
  const parts = [head, ...tables].filter((lines) => lines.length);
  return `${parts.map((lines) => lines.join("\n")).join("\n\n")}\n`;
}

export function offerPolicy(policy) {
  const text = toml(policy);
  $("policy").value = text;
  $("policy").rows = Math.min(text.split("\n").length, 20);
  $("copied").textContent = "";
}

$("copy").addEventListener("click", async () => {
  $("policy").select();
  try {
    await navigator.clipboard.writeText($("policy").value);
    $("copied").textContent = "Copied.";
  } catch {
    // Browsers keep the clipboard from pages on plain HTTP, other than this machine's.
    $("copied").textContent = "It is selected: copy it from there.";
  }
});

$("download").addEventListener("click", () => {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([$("policy").value], { type: "application/toml" }));
  link.download = "policy.toml";
  link.click();
});
