const name = "consoleKey";

/** Stores the key to which the plugin's one-time link leads. Unlike a cookie, storage is not shared with the host's other ports. */
export function takeKeyFromLink() {
  const key = new URLSearchParams(location.hash.slice(1)).get(name);
  if (!key) return;
  localStorage.setItem(name, key);
  history.replaceState(null, "", location.pathname + location.search);
}

/** Reads the key each time, because another tab may have opened a newer link. The shared console has none. */
export function keyHeaders(): Record<string, string> {
  const key = localStorage.getItem(name);
  return key ? { "X-Console-Key": key } : {};
}

export function keyQuery(): string {
  const key = localStorage.getItem(name);
  return key ? `?${name}=${encodeURIComponent(key)}` : "";
}
