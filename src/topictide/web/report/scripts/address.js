// The addresses of views. All that a reader chooses is in the address, so it can be shared.

function address(view, subject, parameters = {}) {
  const given = Object.entries(parameters).filter(([, value]) => value);
  const query = `${new URLSearchParams(given)}`.replace(/%3A|%3B|%2C/g, decodeURIComponent);
  return `#${view}${subject === undefined ? "" : `/${subject}`}${query && `?${query}`}`;
}

function routeOf(hash) {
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

const go = (target) => (location.hash = target);

/** A link from one view to another keeps to the reader's measure. */
function onward(view, subject, parameters) {
  const measure = shown.route.measure === "share" && "share";
  return address(view, subject, { ...parameters, measure });
}

const slotAddress = (slot) => address("slot", slot.key);
const searchAddress = (q) => address("search", undefined, { q });
const subjectAddress = ({ type, id }, parameters) => onward(type, id, parameters);
const rowAddress = (row, parameters) =>
  subjectAddress(row.strand ?? row.story, { ...parameters, slot: row.slot.key });
const compareAddress = (items, parameters) =>
  onward("compare", undefined, { items, ...parameters });
