// One coder's judging of a sample, a post at a time.

import { address } from "../../address.js";
import { h } from "../../dom.js";
import { act } from "../../live/server.js";
import { number, quoted } from "../../wording.js";
import { reload } from "../following.js";
import { warning } from "../status.js";

// Each answer's name and key.
export const VERDICTS = new Map([
  [true, ["Yes", "y"]],
  [false, ["No", "n"]],
  [null, ["Can't tell", "u"]],
]);

export function judgingView({ number: sample, label, coder, posts }) {
  const results = address("code", sample);
  const nextOpen = () => posts.findIndex((post) => !("fits" in post));
  let [at, isSaving] = [Math.max(nextOpen(), 0), false];
  const [text, place] = [h("p.text", { dir: "auto" }), h("b")];
  const [bar, outcome] = [h("progress", { max: posts.length, "aria-label": "Judged" }), h("div")];

  function show() {
    text.textContent = posts[at].text;
    place.textContent = `Post ${number(at + 1)} of ${number(posts.length)}`;
    bar.value = posts.filter((post) => "fits" in post).length;
    for (const [fits, button] of buttons) button.ariaPressed = String(posts[at].fits === fits);
    card.scrollTop = 0;
  }
  function step(by) {
    if (isSaving) return;
    at = Math.min(Math.max(at + by, 0), posts.length - 1);
    show();
  }
  async function judge(fits) {
    if (isSaving) return;
    [isSaving, card.ariaBusy] = [true, "true"];
    try {
      const wasOpen = nextOpen() >= 0;
      await act("judge", { number: sample, coder, place: posts[at].place, fits });
      posts[at].fits = fits;
      outcome.replaceChildren();
      if (nextOpen() < 0 && (wasOpen || at === posts.length - 1) && whole.isConnected) {
        history.pushState(null, "", results);
        return await reload();
      }
      at = at + 1 < posts.length ? at + 1 : Math.max(nextOpen(), 0);
      show();
    } catch (error) {
      outcome.replaceChildren(warning(error));
    }
    [isSaving, card.ariaBusy] = [false, null];
  }
  function onkeydown(event) {
    if (!whole.isConnected) return removeEventListener("keydown", onkeydown);
    const { key, ctrlKey, metaKey, altKey, repeat, target } = event;
    if (ctrlKey || metaKey || altKey || repeat || target.matches("input")) return;
    const verdict = [...VERDICTS].find(([, [, own]]) => own === key.toLowerCase());
    if (verdict) judge(verdict[0]);
    else if (key === "ArrowLeft" || key === "ArrowRight") step(key === "ArrowLeft" ? -1 : 1);
    else return;
    event.preventDefault();
  }

  const answer = ([fits, [name, key]]) => [
    fits,
    h(
      "button",
      { onclick: () => judge(fits), "aria-keyshortcuts": key },
      name,
      h("kbd", key.toUpperCase()),
    ),
  ];
  const buttons = [...VERDICTS].map(answer);
  const attributes = {
    tabindex: 0,
    role: "region",
    "aria-label": "The post",
    "aria-live": "polite",
  };
  const card = h("div.card", { ...attributes, "data-start": "" }, text);
  const whole = h(
    "div.judging",
    { "data-holds": "" },
    h("p.kicker", `Sample ${sample} · `, h("bdi", coder)),
    h("h1.long", "Is this about ", h("bdi", quoted(label)), "?"),
    h("div.controls", place, bar),
    card,
    h(
      "div.controls.verdicts",
      buttons.map(([, button]) => button),
    ),
    outcome,
    h(
      "div.controls",
      h("button", { onclick: () => step(-1) }, "← Back"),
      h("button", { onclick: () => step(1) }, "Skip →"),
      h("a", { href: results }, "Stop for now"),
    ),
  );
  if (!posts.length) return [h("h1", "No post is left in this sample")];
  addEventListener("keydown", onkeydown);
  show();
  return whole;
}
