// Reading a chart's values by pointer, finger or keyboard. A stop is {slot, lines(), href()}.

import { go } from "../address.js";
import { filled, h } from "../dom.js";
import { capital, largest } from "../wording.js";

const tip = document.getElementById("tip");
let pointed = null; // the chart whose value is on show

export function hideTip() {
  tip.hidden = true;
  pointed?.querySelector(".cursor").remove();
  pointed = null;
}

function showTip(plot, left, content) {
  hideTip();
  pointed = plot;
  plot.append(h("i.cursor", { style: `left:${left}%` }));
  tip.replaceChildren(...content.filter(Boolean));
  tip.hidden = false;
  const box = plot.getBoundingClientRect();
  const { offsetWidth, offsetHeight } = tip;
  const right = document.documentElement.clientWidth - offsetWidth - 8;
  const above = box.top - offsetHeight - 8;
  tip.style.left = `${Math.max(8, Math.min(box.left + (box.width * left) / 100 - offsetWidth / 2, right))}px`;
  tip.style.top = `${above >= 8 ? above : Math.min(box.bottom + 12, innerHeight - offsetHeight - 8)}px`;
}

/** A mouse shows a value in passing and opens it with a click. A tap shows it; a second opens it. */
export function steer(plot, axis, stops, { selected, action = "Read the posts" }) {
  let current = Math.max(
    stops.findIndex((stop) => stop.slot === selected),
    0,
  );
  let touching = false;
  let again = false;
  function point(at) {
    current = Math.max(0, Math.min(at, stops.length - 1));
    const { slot, lines, href } = stops[current];
    const step = (by, name, text) =>
      h("button", { "aria-label": name, onclick: () => point(current + by) }, text);
    const open = h("a.button", { href: href(), onclick: hideTip }, action);
    showTip(plot, axis.middle(slot), [
      h("b", capital(slot.name)),
      ...lines(),
      touching && h("div.actions", step(-1, "Earlier", "←"), open, step(1, "Later", "→")),
    ]);
  }
  function nearest(event) {
    const box = plot.getBoundingClientRect();
    const left = (100 * (event.clientX - box.left)) / box.width;
    return stops.indexOf(largest(stops, (stop) => -Math.abs(axis.middle(stop.slot) - left)));
  }
  function onkeydown(event) {
    const moves = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: Infinity };
    if (event.altKey || event.metaKey) return;
    touching = false;
    if (event.key === "Enter") go(stops[current].href());
    else if (event.key === "Escape") hideTip();
    else if (event.key in moves) point(moves[event.key]);
    else return;
    event.preventDefault();
  }
  function onpointerdown(event) {
    touching = event.pointerType !== "mouse";
    again = pointed === plot && nearest(event) === current;
  }
  function onpointermove(event) {
    touching = event.pointerType !== "mouse";
    point(nearest(event));
  }
  function onclick(event) {
    if (touching && !again) point(nearest(event));
    else go(stops[nearest(event)].href());
  }
  const leave = () => touching || hideTip();
  const onfocus = () => plot.matches(":focus-visible") && point(current);
  filled(
    plot,
    {
      onkeydown,
      onpointerdown,
      onpointermove,
      onclick,
      onfocus,
      onpointerleave: leave,
      onblur: leave,
    },
    [],
  );
}
