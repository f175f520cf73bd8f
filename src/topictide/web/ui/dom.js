// Building elements. Strings only ever become text nodes, so no post can become markup.

export function filled(element, attributes, children) {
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
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  const element = filled(document.createElement(tag), attributes, children);
  element.classList.add(...classes);
  return element;
}

export function svg(tag, attributes, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** A drawing in its own units that stretches to fill its box, so it needs no redrawing. */
export function canvas(width, height, ...children) {
  const viewBox = `0 0 ${width} ${height}`;
  return svg("svg", { viewBox, preserveAspectRatio: "none", "aria-hidden": "true" }, children);
}

export function section(title, note, ...children) {
  return h("section", h("h2", title), note && h("p.note", note), children);
}

/** Nothing, if there is nothing to say. */
export function notice(...children) {
  return children.some(Boolean) ? h("p.notice", children) : null;
}

export function figures(pairs) {
  const pair = ([name, value]) => h("div", h("dt", name), h("dd", value));
  return h("dl.figures", pairs.filter(Boolean).map(pair));
}

export function table(head, rows) {
  const line = (cells) =>
    h(
      "tr",
      cells.map((cell) => h("td", cell)),
    );
  const names = head.map((name) => h("th", { scope: "col" }, name));
  return h("table", h("thead", h("tr", names)), h("tbody", rows.map(line)));
}

export function missing(why) {
  return [
    h("h1", "Nothing to show"),
    notice(why),
    h("p", h("a", { href: "#overview" }, "Go to the overview")),
  ];
}
