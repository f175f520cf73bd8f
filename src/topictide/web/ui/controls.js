// Lists that unfold, choices and fields. What the reader unfolds is remembered with their place.

import { go } from "./address.js";
import { DATE_ADVICE, dayAt, hasLongSlots, slotsAround, wallOf } from "./dates.js";
import { h } from "./dom.js";
import { shown } from "./router.js";
import { run } from "./source.js";
import { dayOf, largest, monthOf, number, shortDayOf, yearOf } from "./wording.js";

/**
 * A long list, drawn a `step` at a time and at `first`. `order` arranges the items on show.
 * Paper has those on show, or as many as are `printed`, and tells how many it leaves out.
 */
export function paged(selector, items, draw, options) {
  const { key = selector, step, first = step, what = "", order, printed = 0 } = options;
  const { lists } = shown.place;
  const [list, drawn] = [h(selector), []];
  const more = h("button.more", { "data-key": `more ${key}`, onclick });
  const rest = h("p.note.on-paper");
  const onPaper = () => Math.min(Math.max(printed, lists[key]), items.length);
  function drawUpTo(count) {
    while (drawn.length < count) {
      const item = items[drawn.length];
      const later = order && drawn.filter((other) => order(other.item, item) > 0);
      const next = later?.length ? largest(later, (other) => -order(other.item, item)) : null;
      drawn.push({ item, element: list.insertBefore(draw(item), next?.element ?? null) });
    }
    drawn.forEach(({ element }, at) => element.classList.toggle("on-paper", at >= lists[key]));
  }
  function show(count) {
    lists[key] = Math.min(count, items.length);
    drawUpTo(lists[key]);
    const left = items.length - lists[key];
    more.textContent = lists[key]
      ? `Show more (${number(left)} left)`
      : `Show ${number(left)} ${what}`;
    more.hidden = !left;
    rest.textContent = `Not printed: ${number(items.length - onPaper())} more ${what}`.trim() + ".";
    rest.hidden = onPaper() === items.length;
  }
  function onclick() {
    const before = lists[key];
    show(before + step);
    const added = new Set(drawn.slice(before, lists[key]).map(({ element }) => element));
    [...list.children]
      .find((one) => added.has(one))
      .querySelector("a")
      ?.focus();
  }
  show(Math.max(lists[key] ?? 0, first));
  shown.lists.push(() => drawUpTo(onPaper()));
  return [list, more, rest];
}

export function folded(title, content, key = title) {
  const { open } = shown.place;
  const ontoggle = (event) => (open[key] = event.target.open);
  return h("details", { open: open[key], ontoggle }, h("summary", title), content);
}

/** Links of which one is current. Each option is [text, href, isCurrent]. */
export function chips(label, options) {
  const link = ([text, href, isCurrent]) =>
    h("a", { href, "aria-current": isCurrent && "true" }, h("bdi", text));
  return h("div.choices", { role: "group", "aria-label": label }, options.map(link));
}

/** Links that each set one parameter of the present view. Each option is [value, text]. */
export function choices(route, name, options, current) {
  const option = ([value, text]) => [
    text,
    route.with({ [name]: value, page: "" }),
    value === current,
  ];
  return chips(name, options.map(option));
}

export function measureChoices(route) {
  return choices(
    route,
    "measure",
    [
      ["posts", "Counts"],
      ["share", "Shares"],
    ],
    route.measure,
  );
}

export function field(name, label, attributes) {
  const input = h("input", {
    name,
    "aria-label": label,
    autocomplete: "off",
    enterkeyhint: "go",
    ...attributes,
  });
  return h("label.field", h("span", label), input);
}

/** Typing replaces a date, rather than landing in the middle of it. */
function dateField(name, label, value) {
  let wasFocused;
  return field(name, label, {
    value,
    class: run.unit.digits === 16 && "timed",
    size: value.length + 1,
    onpointerdown: ({ target }) => (wasFocused = document.activeElement === target),
    onclick: ({ target }) => wasFocused || target.select(),
    onfocus: ({ target }) => target.select(),
    oninput: ({ target }) => target.setCustomValidity(""),
  });
}

/** Nothing happens until Enter or the button. `hrefOf` gets the inputs by name. */
export function form(action, hrefOf, ...fields) {
  function onsubmit(event) {
    event.preventDefault();
    const target = hrefOf(event.target.elements);
    if (target) go(target);
    else event.target.reportValidity();
  }
  return h("form", { onsubmit }, fields, h("button", action));
}

/** A field that sets one parameter to words. */
export function filterForm(route, name, label, attributes) {
  const value = route.parameters[name] ?? "";
  const input = field(name, label, { type: "search", "data-filter": "", value, ...attributes });
  const hrefOf = (inputs) => route.with({ [name]: inputs[name].value.trim(), page: "" });
  return form("Find", hrefOf, input);
}

/** The slots around an input's date. If it is no date, the input says so. */
function enteredDate(input, slots, near) {
  const around = slotsAround(input.value, slots, near);
  if (!around) input.setCustomValidity(DATE_ADVICE);
  return around;
}

export function stepper(slots, current, hrefOf) {
  const step = (by, rel, text) => {
    const slot = slots[slots.indexOf(current) + by];
    const state = slot
      ? { href: hrefOf(slot.key) }
      : { role: "link", "aria-disabled": "true", tabindex: -1 };
    return h(
      "a.button",
      { ...state, rel, "aria-label": text },
      by < 0 && "← ",
      h("span", text),
      by > 0 && " →",
    );
  };
  function entered({ date }) {
    const around = enteredDate(date, slots, current);
    if (!around) return null;
    const holds = around.first?.place <= around.last?.place;
    return hrefOf(holds ? around.first.key : date.value.trim());
  }
  const picker = form("Go", entered, dateField("date", "Date", current.date));
  return h("div.stepper", step(-1, "prev", "Earlier"), picker, step(1, "next", "Later"));
}

export function periodControls(route, period) {
  const all = run.slots;
  const [first, last] = [period.slots[0], period.slots.at(-1)];
  function entered({ from, to }) {
    const start = from.value.trim() ? enteredDate(from, all, first) : { first: all[0] };
    const end = to.value.trim() ? enteredDate(to, all, last) : { last: all.at(-1) };
    if (!start || !end) return null;
    const keys = hasLongSlots()
      ? { from: start.date && dayAt(start.date.from), to: end.date && dayAt(end.date.until - 1) }
      : { from: start.first?.key ?? from.value, to: end.last?.key ?? to.value };
    // A date that passes the other keeps its role, and the other gives way.
    if (start.first?.place > end.last?.place || (hasLongSlots() && keys.from > keys.to))
      keys[from.value === from.defaultValue ? "from" : "to"] = "";
    return route.with({ ...keys, page: "" });
  }
  const { opens = wallOf(first.start), closes = wallOf(last.end), isCut } = period;
  const isByDay = isCut || (hasLongSlots() && run.unit.digits === 10);
  const [from, to] = isByDay
    ? [opens, closes - 1].map((wall) => dayOf(dayAt(wall)))
    : [first.date, last.date];
  const fields = [dateField("from", "From", from), dateField("to", "To", to)];
  return [form("Show", entered, fields), periodChips(route, period)];
}

/** The run's years, or else its months, days or hours, if they are few enough to offer. */
function periodChips(route, { slots, narrowed, opens, closes }) {
  const units = [
    [4, yearOf],
    [7, monthOf],
    [10, shortDayOf],
  ].filter(([digits]) => digits < run.unit.digits);
  const prefixes = (digits) => [...new Set(run.slots.map((slot) => slot.start.slice(0, digits)))];
  const [digits, text] = units.find(([digits]) => prefixes(digits).length > 1) ?? [];
  const option = (key) => {
    const { first, last, date } = slotsAround(key, run.slots);
    const isExact =
      !hasLongSlots() ||
      (opens === Math.max(date.from, wallOf(first.start)) &&
        closes === Math.min(date.until, wallOf(last.end)));
    const isCurrent = narrowed && isExact && first === slots[0] && last === slots.at(-1);
    return [text(key), route.with({ from: key, to: key, page: "" }), isCurrent];
  };
  const parts = digits && prefixes(digits).length <= 12 ? prefixes(digits).map(option) : [];
  const whole = ["Whole run", route.with({ from: "", to: "", page: "" }), !narrowed];
  return (narrowed || parts.length > 0) && chips("Period", [whole, ...parts]);
}
