export const $ = (selector, within = document) => within.querySelector(selector);

/** The server's reply. If there is none, or it is a refusal, the error's message is fit to show. */
export async function request(path, body, signal) {
  const isJson = body && !(body instanceof FormData);
  const reply = await fetch(path, {
    method: body ? "POST" : "GET",
    headers: isJson ? { "Content-Type": "application/json" } : {},
    body: isJson ? JSON.stringify(body) : body,
    signal,
  }).catch(() => {
    throw new Error("The server does not answer. Is papertrace serve still running?");
  });
  if (reply.ok) return reply;
  const refusal = await reply.json().catch(() => ({}));
  throw new Error(refusal.detail ?? `The server answered ${reply.status} ${reply.statusText}.`);
}

/** A function that runs a tab's jobs, and shows their loading and error states. A new job cancels the last. */
export function runner(tab) {
  const [state, result] = [$(".state", tab), $(".result", tab)];
  const show = (text, kind) => Object.assign(state, { textContent: text, className: `state ${kind}` });
  let latest;
  return async (message, job) => {
    latest?.abort();
    const { signal } = (latest = new AbortController());
    show(message, "busy");
    result.ariaBusy = "true";
    try {
      await job(signal);
      show("", "");
    } catch (error) {
      if (signal.aborted) return;
      show(error.message, "notice error");
      result.hidden = true; // it answers an earlier question
    }
    result.ariaBusy = "false";
  };
}

export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
