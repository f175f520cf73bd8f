// The run's data, unpacked and linked up, and the addresses of its views.

// Marks that would turn the text after them around.
const OVERRIDES = /[\u202a-\u202e\u2066-\u2069]/g;

let run;

async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return JSON.parse((await new Response(stream).text()).replace(OVERRIDES, ""));
}

function linkUp(data) {
  const [, count, code] = data.settings.slot.match(/(\d+)(\D+)/);
  const unit = UNITS[code];
  const namesakes = groupBy(data.slots, (slot) => slot.start.slice(0, unit.digits));
  data.slots.forEach((slot, place) => {
    const key = slot.start.slice(0, unit.digits);
    // An hour that the clocks repeat needs its offset.
    const offset = namesakes.get(key).length > 1 ? slot.start.slice(19) : "";
    const name = `${unit.name(slot.start)} ${offset}`.trim();
    Object.assign(slot, { place, key: key + offset, name, rows: [] });
  });
  const stories = new Map(data.stories.map((story) => [story.story, story]));
  for (const story of data.stories) Object.assign(story, { id: story.story, rows: [] });
  const mergedAt = new Map(data.merges.map(({ chain, place }) => [chain, data.slots[place]]));
  for (const row of data.rows) {
    Object.assign(row, { slot: data.slots[row.place], story: stories.get(row.story) });
    row.before = row.story.rows.at(-1);
    row.slot.rows.push(row);
    row.story.rows.push(row);
  }
  for (const tree of [...data.windows, ...data.stretches]) {
    [tree.first, tree.last] = [0, -1].map((at) => data.slots[tree.leaves.at(at).place]);
  }
  const period = count === "1" ? unit.word : `${count} ${unit.word}s`;
  const stems = new Map(data.stems);
  return { ...data, stories, mergedAt, stems, period, digits: unit.digits };
}

/** The slot that a link names: by its key, or by its start as the tables give it. */
function slotAt(time) {
  return run.slots.find((slot) => slot.key === time || slot.start === time);
}

const stemOf = (term) => run.stems.get(term) ?? term;

function treeAt(trees, slot) {
  return trees.find(({ first, last }) => first.place <= slot?.place && slot.place <= last.place);
}

function address(view, subject, parameters = {}) {
  const given = Object.entries(parameters).filter(([, value]) => value);
  const query = given.length ? `?${new URLSearchParams(given)}` : "";
  return `#${view}${subject === undefined ? "" : `/${subject}`}${query}`;
}

const slotAddress = (slot) => address("slot", slot.key);
const rowAddress = (row) => address("story", row.story.id, { slot: row.slot.key });

function presentRoute() {
  const [, view, subject, query] = location.hash.match(/^#?([^/?]*)(?:\/([^?]*))?\??(.*)/s);
  const parameters = Object.fromEntries(new URLSearchParams(query));
  return {
    view: view || "overview",
    subject: subject?.replace(/%3A/gi, ":").replace(/%2B/gi, "+"),
    parameters,
    with: (changes) => address(view || "overview", subject, { ...parameters, ...changes }),
  };
}
