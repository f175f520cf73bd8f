// Building elements. Strings only ever become text nodes, so no post can become markup.

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null || value === undefined || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") element.style.cssText = value;
    else element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child || child === 0) element.append(child);
  }
  return element;
}

/** `h("p.note", {title}, ...children)`. The attributes may be left out; so may false children. */
function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  const element = filled(document.createElement(tag), attributes, children);
  element.classList.add(...classes);
  return element;
}

function svg(tag, attributes, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** A drawing in its own units that stretches to fill its box, so it needs no redrawing. */
function canvas(width, height, ...children) {
  const viewBox = `0 0 ${width} ${height}`;
  return svg("svg", { viewBox, preserveAspectRatio: "none", "aria-hidden": "true" }, children);
}

function section(title, note, ...children) {
  return h("section", h("h2", title), note && h("p.note", note), children);
}

function notice(...children) {
  return h("p.notice", children);
}

function figures(pairs) {
  const pair = ([name, value]) => h("div", h("dt", name), h("dd", value));
  return h("dl.figures", pairs.filter(Boolean).map(pair));
}

function table(head, rows) {
  const top = h(
    "thead",
    h(
      "tr",
      head.map((name) => h("th", { scope: "col" }, name)),
    ),
  );
  return h(
    "table",
    top,
    h(
      "tbody",
      rows.map((row) =>
        h(
          "tr",
          row.map((cell) => h("td", cell)),
        ),
      ),
    ),
  );
}

/** A long list, drawn a part at a time. */
function paged(selector, items, draw, step) {
  const list = h(selector);
  const more = h("button.more", { onclick: () => extend()[0].querySelector("a")?.focus() });
  function extend() {
    const shown = list.children.length;
    const added = items.slice(shown, shown + step).map((item, at) => draw(item, shown + at));
    list.append(...added);
    more.textContent = `Show more (${number(items.length - list.children.length)} left)`;
    more.hidden = list.children.length === items.length;
    return added;
  }
  extend();
  return [list, more];
}

/** Links that each set one parameter of the present view. */
function choices(route, name, options, current) {
  const link = ([value, text]) =>
    h(
      "a",
      {
        href: route.with({ [name]: value }),
        "aria-current": value === current && "true",
        "data-key": `${name}:${value}`,
      },
      h("bdi", text),
    );
  return h("div.choices", { role: "group", "aria-label": name }, options.map(link));
}

function slotPicker(label, slots, current, hrefOf) {
  const onchange = (event) => (location.hash = hrefOf(slots[event.target.selectedIndex]));
  const options = slots.map((slot) => h("option", { selected: slot === current }, slot.name));
  return h("label.picker", h("span", label), h("select", { onchange, "data-key": label }, options));
}

function stepper(slots, current, hrefOf) {
  const step = (by, rel, text) => {
    const slot = slots[slots.indexOf(current) + by];
    if (!slot) return h("span.button.off", text);
    return h("a.button", { href: hrefOf(slot), rel, "data-key": rel }, text);
  };
  const picker = slotPicker("Slot", slots, current, hrefOf);
  return h("div.stepper", step(-1, "prev", "← Earlier"), picker, step(1, "next", "Later →"));
}
