// Calling the server, and telling the user in plain words when that fails.
// A page that imports this has a #key-form and a #problem.

export const $ = (id) => document.getElementById(id);

/** Returns a copy of a <template>'s element. */
export const fromTemplate = (id) => $(id).content.firstElementChild.cloneNode(true);

const TIMEOUT_SECONDS = 20;
let retry = () => {};

class Failure extends Error {
  constructor(message, { status = 0, isAboutKey = false } = {}) {
    super(message);
    Object.assign(this, { status, isAboutKey });
  }
}

/** Returns the reply to a GET, or to a POST of `body`. `signal` abandons the request. */
export async function ask(path, body, signal) {
  const key = $("key").value.trim();
  const timeout = AbortSignal.timeout(TIMEOUT_SECONDS * 1000);
  // A header holds only ASCII. The server reads any other key from the address.
  const fitsHeader = /^[ -~]*$/.test(key);
  let response, reply;
  try {
    response = await fetch(fitsHeader ? path : `${path}?${new URLSearchParams({ key })}`, {
      method: body ? "POST" : "GET",
      headers: {
        ...(body && { "Content-Type": "application/json" }),
        ...(key && fitsHeader && { Authorization: `Bearer ${key}` }),
      },
      body: body && JSON.stringify(body),
      signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
    });
    reply = await response.json();
  } catch {
    if (timeout.aborted) throw new Failure(`The server did not answer in ${TIMEOUT_SECONDS} seconds.`);
    if (!response) throw new Failure("The server cannot be reached. Is it still running?");
  }
  if (response.ok && reply) {
    $("key-form").hidden = true;
    return reply;
  }
  throw failure(response.status, reply?.error, key);
}

function failure(status, error, key) {
  // A proxy's error has neither the shape nor the words of the server's own.
  if (error?.code !== status) {
    return new Failure(`The server is not answering as it should (HTTP ${status}).`, { status });
  }
  if (status === 403 || error.details?.[0]?.reason === "API_KEY_INVALID") {
    const message = key ? "That key is not right. Check it and try again." : "This server needs a key.";
    return new Failure(message, { status, isAboutKey: true });
  }
  return new Failure(error.message, { status });
}

/** Shows a failure, by the key's field if it is about the key. `again` runs when the user retries. */
export function showFailure(error, again) {
  retry = again;
  if (!error.isAboutKey) {
    $("problem-message").textContent = error.message;
    $("problem").hidden = false;
    return;
  }
  $("key-form").hidden = false;
  $("key-message").textContent = error.message;
  $("key").ariaInvalid = String(Boolean($("key").value));
  $("key").focus();
  $("key").select();
}

export function clearFailure() {
  $("problem").hidden = true;
}

$("retry").addEventListener("click", () => retry());
$("key-form").addEventListener("submit", (event) => {
  event.preventDefault();
  retry();
});
