// Validation: drawing a sample, and what its codes show.

import { address, go } from "../../address.js";
import { field, folded, form } from "../../controls.js";
import { figures, h, missing, notice, section, table } from "../../dom.js";
import { act, ask } from "../../live/server.js";
import { counted, number, percent } from "../../wording.js";
import { entry, storyPicker, tickBox, tickBoxes, ticked } from "../fields.js";
import { warning } from "../status.js";
import { groupAddress } from "../tools.js";
import { VERDICTS, judgingView } from "./judging.js";

function drawingForm(given) {
  const outcome = h("div");
  const button = h("button.primary", "Draw the sample");
  async function onsubmit(event) {
    event.preventDefault();
    const [story] = ticked(event.target, "story");
    if (button.ariaDisabled) return;
    if (!story) return outcome.replaceChildren(notice("Choose a story first."));
    button.ariaDisabled = "true";
    outcome.replaceChildren(h("p.note", { role: "status" }, "Drawing…"));
    try {
      const size = event.target.elements.size.value;
      go(address("code", await act("draw", { story: Number(story), size })));
    } catch (error) {
      outcome.replaceChildren(warning(error));
    }
    button.ariaDisabled = null;
  }
  const hint = "Some are from outside the story, to find what it misses.";
  return h(
    "form.sheet",
    { onsubmit, "data-holds": "" },
    given
      ? tickBoxes("Of", tickBox("story", given.id, h("bdi", given.label), true, "radio"))
      : storyPicker("Find a story by name, keyword or id"),
    entry("size", "Posts to judge", { value: 200, inputmode: "numeric", required: true }, hint),
    outcome,
    h("div.controls", button),
  );
}

const progressOf = ({ coders, size }) =>
  coders.map(([name, done]) => h("span", h("bdi", name), `: ${number(done)} of ${number(size)}`));

async function samplesView({ parameters: { story } }) {
  const samples = await ask("samples");
  const given = story && (await ask("posts", { story })).of;
  const line = (one) =>
    h(
      "li",
      h("span.id", one.number),
      h(
        "div",
        h("a", { href: address("code", one.number) }, h("bdi", one.label)),
        h("p.byline", h("span", counted(one.size, "post")), progressOf(one)),
      ),
      one.isValidated && h("span.badge.back", "Validated"),
    );
  return [
    h("h1", "Code a sample"),
    h(
      "p.lead",
      "How good is a count? Judge a sample without seeing the model's answer, and get the story's precision, its recall and a corrected count.",
    ),
    h(
      "div.halves",
      section("A new sample", null, drawingForm(given)),
      section(
        "Samples so far",
        null,
        samples.length ? h("ol.rows", samples.map(line)) : notice("None yet."),
      ),
    ),
  ];
}

function resultsSection({ figures: row, disputed, isValidated }) {
  const ranged = (name, key, format) =>
    row[key] !== null && [
      `${name} (${format(row[`${key}_low`])} to ${format(row[`${key}_high`])})`,
      format(row[key]),
    ];
  const whole = (count) => number(Math.round(count));
  const line = ({ text, codes }) => [
    h("p.text", { dir: "auto" }, text.length > 400 ? `${text.slice(0, 400)}…` : text),
    codes.map(([name, fits]) => h("div", h("bdi", name), `: ${VERDICTS.get(fits)[0]}`)),
  ];
  return [
    section(
      isValidated ? "Results" : "Results so far",
      `From ${counted(row.coded, "judged post")}, with 95% intervals. The model counts ${counted(row.posts, "post")}.`,
      figures([
        ranged("Precision", "precision", percent),
        ranged("Recall", "recall", percent),
        ranged("Corrected count", "posts_estimate", whole),
        row.agreement !== null && [`Agreement of ${row.coders} coders`, percent(row.agreement)],
        row.kappa !== null && ["Kappa", row.kappa.toFixed(2)],
      ]),
      notice(row.note && `Note: ${row.note}.`),
    ),
    disputed.length > 0 &&
      section(
        "Where the coders differ",
        "Such a post counts in part.",
        folded(counted(disputed.length, "post"), table(["Post", "Codes"], disputed.map(line))),
      ),
  ];
}

export async function codeView(route) {
  if (!route.subject) return samplesView(route);
  if (!/^\d{1,9}$/.test(route.subject)) return missing("This run has no such sample.");
  const { coder } = route.parameters;
  if (coder) return judgingView(await ask("sample", { number: Number(route.subject), coder }));
  const found = await ask("results", { number: Number(route.subject) });
  const name = field("coder", "Your name", { required: true, size: 18, maxlength: 60 });
  const onward = ([coder, done]) => {
    const text = `: ${number(done)} of ${number(found.size)}. ${done < found.size ? "Go on" : "Review"} →`;
    return h("a.button", { href: route.with({ coder }) }, h("span", h("bdi", coder), text));
  };
  return [
    h("p.kicker", `Sample ${found.number} · ${counted(found.size, "post")}`),
    h(
      "h1.long",
      { dir: "auto" },
      found.story ? h("a.label", { href: groupAddress(found.story) }, found.label) : found.label,
    ),
    section(
      "Coders",
      "Each judges the same posts, and sees neither the model's answer nor another's. Every answer is saved at once.",
      found.coders.length > 0 && h("div.controls", found.coders.map(onward)),
      h(
        "div.controls",
        form("Start coding", (inputs) => route.with({ coder: inputs.coder.value.trim() }), name),
      ),
    ),
    found.figures && resultsSection(found),
  ];
}
