// Where the page comes from, and what it leaves out.

const STATUSES = {
  assigned: "In a story",
  unassigned: "Fit no story",
  empty: "Have no usable term",
  late: "Came after their slot had closed",
  pending: "Not modelled yet",
};
// What the page may hold only a part of, and the table that has it all.
const CONTENTS = {
  stories: ["Stories", "stories"],
  rows: ["Appearances of a story in a slot", "timeline --level story"],
  topics: ["Topics", "topics"],
  posts: ["Posts", "posts"],
};

function aboutView() {
  const setting = ([name, value]) => [h("code", `--${name}`), h("bdi", value)];
  return [
    h("p.kicker", h("bdi", run.title)),
    h("h1", "About this run"),
    h(
      "p.lead",
      `Posts are grouped into slots of time, in the zone ${run.settings.timezone}. A topic model finds what each slot is about, and a story links the same subject across slots. `,
      run.hindsight
        ? "This run was made with hindsight: its stories were found with all slots in view. "
        : "No slot is described with the help of later posts. ",
      "Headlines are taken from the posts themselves: nobody has checked what they claim.",
    ),
    contentsSection(),
    h(
      "div.halves",
      h(
        "div",
        accountSection(),
        section("Versions", null, table(["Of", "Version"], Object.entries(run.versions))),
      ),
      section(
        "Settings",
        null,
        table(["Option", "Value"], Object.entries(run.settings).map(setting)),
      ),
    ),
    run.bic.length > 0 && bicSection(),
  ];
}

function contentsSection() {
  const row = ([key, [name, source]]) => [
    name,
    `${number(run.held[key])} of ${number(run.totals[key])}`,
    h("code", `topictide export ${run.file} ${source}`),
  ];
  return section(
    "What this page holds",
    `To stay small enough to send, it keeps the stories that rank highest, a few typical posts of each appearance, cut to ${run.longest_text} characters, and the topics of the busiest windows.`,
    table(["Of the run's", "Here", "To get them all"], Object.entries(CONTENTS).map(row)),
  );
}

function accountSection() {
  const part = (text, count) => [h("span.part", text), number(count)];
  const { statuses, skipped } = run.account;
  return section(
    "Account of records",
    null,
    table(
      ["Records", "Number"],
      [
        [h("b", "Stored as posts"), number(run.totals.posts)],
        ...Object.keys(STATUSES)
          .filter((key) => statuses[key])
          .map((key) => part(STATUSES[key], statuses[key])),
        [h("b", "Skipped"), number(sum(skipped, ([, count]) => count))],
        ...skipped.map(([reason, count]) => part(reason, count)),
      ],
    ),
  );
}

function bicSection() {
  const curve = run.bic;
  const chosen = curve.find((point) => point.chosen) ?? curve[0];
  const high = largest(curve, (point) => point.bic).bic;
  const [first, last] = [curve[0].chains, curve.at(-1).chains];
  const x = (point) => (last > first ? 3 + (94 * (point.chains - first)) / (last - first) : 50);
  const y = (point) => 90 - (80 * (point.bic - chosen.bic)) / (high - chosen.bic || 1);
  const dot = (point) =>
    h(point.chosen ? "i.point.selected" : "i.point", {
      style: `left:${x(point)}%;top:${y(point)}%`,
    });
  const every = Math.ceil(curve.length / 7);
  const tick = (point) => h("span", { style: `left:${x(point)}%` }, String(point.chains));
  const whole = (value) => number(Math.round(value));
  const rows = curve.map((point) => [
    String(point.chains),
    whole(point.log_likelihood),
    number(point.parameters),
    whole(point.bic),
  ]);
  return section(
    "Choosing the number of chains",
    `BIC for each number of chains tried; lower is better. The lowest is ${whole(chosen.bic)}, at ${chosen.chains}, and the highest ${whole(high)}.`,
    h(
      "div.curve",
      canvas(
        100,
        100,
        svg("polyline", { points: curve.map((point) => `${x(point)},${y(point)}`).join(" ") }),
      ),
      curve.map(dot),
    ),
    h("div.ticks", curve.filter((_, at) => at % every === 0).map(tick)),
    h(
      "details",
      h("summary", "As a table"),
      table(["Chains", "Log-likelihood", "Parameters", "BIC"], rows),
    ),
  );
}
