import { useEffect, useState, useSyncExternalStore } from "react";
import { baseUrl } from "./client";
import { keyQuery } from "./consoleKey";
import { refreshAfter } from "./refresh";
import type { Change, Connection } from "./schema";

const retryMs = 3000;

function subscribeToVisibility(notify: () => void) {
  document.addEventListener("visibilitychange", notify);
  return () => document.removeEventListener("visibilitychange", notify);
}

export type StreamState = Connection | "opening" | "closed";

/** Follows an event stream. A hidden tab closes its streams, because a browser allows a host only six connections. */
export function useEvents(path: "/events" | "/journal/events", enabled = true): StreamState {
  const visible = useSyncExternalStore(subscribeToVisibility, () => !document.hidden);
  const [state, setState] = useState<StreamState>("opening");
  const [attempt, setAttempt] = useState(0);

  useEffect(() => {
    if (!enabled || !visible) return;
    let retry: number | undefined;
    const stream = new EventSource(baseUrl + path + keyQuery());
    stream.addEventListener("connection", (event: MessageEvent<string>) => setState(JSON.parse(event.data) as Connection));
    stream.addEventListener("change", (event: MessageEvent<string>) => void refreshAfter(JSON.parse(event.data) as Change));
    // A browser gives up for good after an answer such as 503, so every retry is made here.
    stream.addEventListener("error", () => {
      stream.close();
      setState("closed");
      retry = window.setTimeout(() => setAttempt(attempt + 1), retryMs);
    });
    return () => {
      stream.close();
      window.clearTimeout(retry);
    };
  }, [path, enabled, visible, attempt]);

  return state;
}
