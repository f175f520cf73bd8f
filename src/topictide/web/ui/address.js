// The addresses of views. All that a reader chooses is in the address, so it can be shared.

export function address(view, subject, parameters = {}) {
  const given = Object.entries(parameters).filter(([, value]) => value);
  const query = `${new URLSearchParams(given)}`.replace(/%3A|%3B|%2C/g, decodeURIComponent);
  return `#${view}${subject === undefined ? "" : `/${subject}`}${query && `?${query}`}`;
}

export function routeOf(hash) {
  const [, name, written, query] = hash.match(/^#?([^/?]*)(?:\/([^?]*))?\??(.*)/s);
  const view = name === "chain" ? "story" : name || "overview";
  const parameters = Object.fromEntries(new URLSearchParams(query));
  return {
    view,
    // Unlike decodeURIComponent, this takes a stray "%".
    subject:
      written && new URLSearchParams(`s=${written.replace(/[+&]/g, encodeURIComponent)}`).get("s"),
    parameters,
    measure: parameters.measure === "share" ? "share" : "posts",
    with: (changes) => address(view, written, { ...parameters, ...changes }),
  };
}

export const go = (target) => (location.hash = target);
