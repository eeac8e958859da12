// The address after "#" holds the whole state of the page, so that every view can be shared.

export function query(parameters) {
  const given = Object.entries(parameters).filter(([, value]) => value);
  return given.length ? `?${new URLSearchParams(given)}` : "";
}

export const link = (parameters) => `#/${query(parameters)}`;

export function current() {
  return Object.fromEntries(new URLSearchParams(location.hash.replace(/^#\/?/, "")));
}

export function go(parameters) {
  location.hash = link(parameters);
}

/** Changes the address with no new entry in the history, and draws nothing. */
export function amend(parameters) {
  history.replaceState(null, "", link(parameters));
}
