// Requests to the server, and the banner that says when it does not answer.

import { setBanner } from "./parts.js";
import { reviewer } from "./reviewer.js";

/** An answer that takes longer than this many milliseconds means that the server is paused or cut off. */
const PATIENCE = 1500;

let overdueRequests = 0;
let isUnreachable = false;

export const isConnected = () => !isUnreachable && overdueRequests === 0;

function showState() {
  const waiting = overdueRequests > 0 && "the server is not answering. No key will judge a phrase until it does.";
  const gone = "the server is not answering. Start “medphrase review” again, and this page will go on from here.";
  setBanner("#outage", isUnreachable ? gone : waiting);
}

/**
 * A request that is overdue is left open, since the server may yet act on it and the page must then say so.
 * The error has the HTTP `status`, or `isOutage` if no answer came. `isSlow` marks a request that may rightly take long.
 */
export async function request(path, query = {}, { body, isSlow = false, outlivesPage = false } = {}) {
  const posting = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body), keepalive: outlivesPage };
  let isOverdue = false;
  const timer = setTimeout(() => {
    if (isSlow) return;
    isOverdue = true;
    overdueRequests++;
    showState();
  }, PATIENCE);
  let response;
  try {
    response = await fetch(`api/${path}?${new URLSearchParams({ ...query, reviewer: reviewer() })}`, posting);
  } catch {
    throw Object.assign(new Error("the server is not answering"), { isOutage: true });
  } finally {
    clearTimeout(timer);
    if (isOverdue) overdueRequests--;
    isUnreachable = !response;
    showState();
  }
  if (!response.ok) throw Object.assign(new Error(await response.text()), { status: response.status });
  return response;
}

export const ask = async (path, query, options) => (await request(path, query, options)).json();

export const send = (path, body) => ask(path, {}, { body });
