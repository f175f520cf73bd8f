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
  [13, clockOf],
  [16, clockOf],
];

/** Up to about `room` slots, well apart, at which these digits of the time change. */
function tickSlots(axis, digits, room) {
  const changes = axis.slots.filter(({ start }, at) => {
    if (at) return axis.slots[at - 1].start.slice(0, digits) !== start.slice(0, digits);
    return digits >= run.digits || "0000-01-01T00:00".endsWith(start.slice(digits, 16));
  });
  const every = Math.ceil(changes.length / room);
  const chosen = [];
  for (const slot of changes.filter((_, at) => at % every === 0)) {
    const apart = !chosen.length || axis.middle(slot) - axis.middle(chosen.at(-1)) >= 75 / room;
    if (apart && axis.middle(slot) <= 100 - 25 / room) chosen.push(slot);
  }
  return chosen;
}

function ticks(axis, most = 8) {
  const room = NARROW.matches ? 3 : most;
  const enough = (digits) => tickSlots(axis, digits, room).length >= Math.min(3, room - 1);
  const [digits, text] = TICKS.find(([n]) => n >= run.digits || enough(n));
  const dated = digits > 10 && dayOf(axis.slots[0].start) !== dayOf(axis.slots.at(-1).start);
  const drawn = tickSlots(axis, digits, room).map((slot, at, all) => {
    const left = axis.middle(slot);
    const newDay = dated && (!at || dayOf(slot.start) !== dayOf(all[at - 1].start));
    const day = newDay && `${shortDayOf(slot.start)} `;
    return h(
      left < 25 / room ? "span.first" : "span",
      { style: `left:${left}%` },
      day,
      text(slot.start),
    );
  });
  return h("div.ticks", { "aria-hidden": "true" }, drawn);
}

/** A key to the marks. Open slots and gaps are added where the axis has them. */
function legend(axis, entries = []) {
  const all = [
    ...entries,
    axis.slots.some((slot) => slot.partial) && ["open", "partial slot"],
    axis.gaps.length > 0 && ["gap", "no data"],
  ];
  return h(
    "ul.legend",
    all.filter(Boolean).map(([kind, text]) => h("li", h(`i.${kind}`), text)),
  );
}
