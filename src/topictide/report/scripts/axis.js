// A time axis. Each slot is one unit wide; a stretch without data takes room too, up to a limit.

const NARROW = matchMedia("(max-width: 760px)");

function timeAxis(slots) {
  const widestGap = Math.max(2, Math.ceil(slots.length / 20));
  const starts = new Map();
  const gaps = [];
  let width = 0;
  slots.forEach((slot, at) => {
    const [start, end] = [slot.start, slot.end].map(Date.parse);
    const missing = at ? (start - Date.parse(slots[at - 1].end)) / (end - start) : 0;
    if (missing > 0) {
      const room = Math.min(Math.max(Math.round(missing), 1), widestGap);
      gaps.push({ x: width, width: room });
      width += room;
    }
    starts.set(slot, width++);
  });
  return {
    slots,
    gaps,
    width,
    has: (slot) => starts.has(slot),
    x: (slot) => starts.get(slot),
    middle: (slot) => (100 * (starts.get(slot) + 0.5)) / width,
  };
}

// From coarse to fine: the digits of a time that change at a tick, and the tick's text.
const TICKS = [
  [4, yearOf],
  [7, monthOf],
  [10, shortDayOf],
  [13, (time) => (clockOf(time) === "00:00" ? shortDayOf(time) : clockOf(time))],
  [16, clockOf],
];

function ticks(axis, most = 8) {
  const room = NARROW.matches ? 3 : most;
  const changes = (digits) =>
    axis.slots.filter((slot, at) => {
      const before = axis.slots[at - 1]?.start.slice(0, digits);
      return at ? before !== slot.start.slice(0, digits) : digits >= run.digits;
    });
  const [digits, text] = TICKS.find(([n]) => n >= run.digits || changes(n).length >= 3);
  const candidates = changes(digits);
  const every = Math.ceil(candidates.length / room);
  const drawn = [];
  let last = -Infinity;
  for (const slot of candidates.filter((_, at) => at % every === 0)) {
    const left = axis.middle(slot);
    if (left - last < 75 / room || left > 100 - 25 / room) continue;
    last = left;
    const selector = left < 25 / room ? "span.first" : "span";
    drawn.push(h(selector, { style: `left:${left}%` }, text(slot.start)));
  }
  return h("div.ticks", { "aria-hidden": "true" }, drawn);
}

/** A key to the marks. Open slots and gaps are added where the axis has them. */
function legend(axis, entries = []) {
  const all = [
    ...entries,
    axis.slots.some((slot) => slot.partial) && ["open", "partial slot"],
    axis.gaps.length > 0 && ["gap", "no data"],
  ];
  return h("ul.legend", all.filter(Boolean).map(([kind, text]) => h("li", h(`i.${kind}`), text)));
}
