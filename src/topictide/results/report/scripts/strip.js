// The one chart of time: a bar per slot, each of which leads somewhere by pointer or by keyboard.

const THINNEST_BAR = 3; // percent of the height, so that no slot with posts looks empty

function showTip(lines, x, y) {
  const tip = document.getElementById("tip");
  tip.replaceChildren(...lines.filter(Boolean).map((line) => h("div", { dir: "auto" }, line)));
  tip.hidden = false;
  const { offsetWidth, offsetHeight } = tip;
  const right = document.documentElement.clientWidth - offsetWidth - 8;
  tip.style.left = `${Math.max(8, Math.min(x - offsetWidth / 2, right))}px`;
  tip.style.top = `${Math.max(8, y - offsetHeight - 8)}px`;
}

function hideTip() {
  document.getElementById("tip").hidden = true;
}

/** One path per kind of bar. A mark's `parts` are [kind, value] pairs, stacked from the bottom. */
function bars(axis, marks, top, selected) {
  const width = axis.width > 300 ? 1 : axis.width < 12 ? 0.6 : 0.82;
  const paths = new Map();
  for (const mark of marks) {
    const x = axis.x(mark.slot) + (1 - width) / 2;
    let floor = 100;
    for (const [part, value] of mark.parts ?? [["bar", mark.value]]) {
      const height = Math.max((100 * value) / top, mark.parts ? 0 : THINNEST_BAR);
      const kind = [part, mark.slot.partial && "open", mark.slot === selected && "selected"];
      const name = kind.filter(Boolean).join(" ");
      paths.set(name, `${paths.get(name) ?? ""}M${x} ${floor}v${-height}h${width}v${height}z`);
      floor -= height;
    }
  }
  return [...paths].map(([name, d]) => svg("path", { class: name, d }));
}

/** `marks` are {slot, value or parts, href, tip}, in time order. */
function strip(axis, marks, { label, top, selected, overlay = [] }) {
  const band = (kind, x, width) =>
    h(`i.band.${kind}`, {
      style: `left:${(100 * x) / axis.width}%;width:${(100 * width) / axis.width}%`,
    });
  const cursor = h("i.cursor", { hidden: true });
  const plot = h(
    "div.strip",
    {
      tabindex: marks.length ? 0 : null,
      role: "application",
      "aria-label": `${label}. The arrow keys choose a slot, and Enter opens it.`,
      "data-key": label,
    },
    axis.gaps.map((gap) => band("gap", gap.x, gap.width)),
    axis.slots.filter((slot) => slot.partial).map((slot) => band("open", axis.x(slot), 1)),
    axis.width > 60 && axis.has(selected) && band("selected", axis.x(selected), 1),
    canvas(axis.width, 100, bars(axis, marks, top, selected)),
    overlay,
    cursor,
  );
  if (marks.length) steer(plot, cursor, axis, marks, selected);
  return plot;
}

function steer(plot, cursor, axis, marks, selected) {
  let current = Math.max(
    marks.findIndex((mark) => mark.slot === selected),
    0,
  );
  function point(at) {
    current = Math.max(0, Math.min(at, marks.length - 1));
    const { slot, tip } = marks[current];
    const box = plot.getBoundingClientRect();
    cursor.hidden = false;
    cursor.style.left = `${axis.middle(slot)}%`;
    const title = slot.partial ? `${slot.name} (partial)` : slot.name;
    showTip([title, ...tip], box.left + (box.width * axis.middle(slot)) / 100, box.top);
  }
  function nearest(event) {
    const box = plot.getBoundingClientRect();
    const left = (100 * (event.clientX - box.left)) / box.width;
    return marks.indexOf(largest(marks, (mark) => -Math.abs(axis.middle(mark.slot) - left)));
  }
  function leave() {
    cursor.hidden = true;
    hideTip();
  }
  function onkeydown(event) {
    const moves = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: Infinity };
    if (event.altKey || event.metaKey) return;
    if (event.key === "Enter") location.hash = marks[current].href;
    else if (event.key === "Escape") leave();
    else if (event.key in moves) point(moves[event.key]);
    else return;
    event.preventDefault();
  }
  const handlers = {
    onkeydown,
    onpointermove: (event) => point(nearest(event)),
    onclick: (event) => (location.hash = marks[nearest(event)].href),
    onfocus: () => plot.matches(":focus-visible") && point(current),
    onpointerleave: leave,
    onblur: leave,
  };
  filled(plot, handlers, []);
}

/** A strip with a scale. Its top is the highest bar, unless `top` is given. */
function chart(axis, marks, { format, ...options }) {
  const top = options.top ?? (marks.length ? largest(marks, (mark) => mark.value).value : 1);
  return h("div.chart", h("span.scale", format(top)), strip(axis, marks, { ...options, top }));
}

function volumeChart(axis, selected) {
  const marks = axis.slots.map((slot) => ({
    slot,
    value: slot.posts,
    href: slotAddress(slot),
    tip: [counted(slot.posts, "post"), slot.rows[0]?.headline],
  }));
  return chart(axis, marks, { label: "All posts", format: (n) => counted(n, "post"), selected });
}
