// All the stories of the run or of a period, a page at a time.

import { KINDS, board } from "../../charts/lanes.js";
import { unitsOf } from "../../charts/series.js";
import { choices, filterForm, periodControls } from "../../controls.js";
import { h, notice } from "../../dom.js";
import { coursesOf } from "../../live/known.js";
import { ask } from "../../live/server.js";
import { periodFor } from "../../periods.js";
import { run } from "../../source.js";
import { counted } from "../../wording.js";
import { coursesOn, storyLane } from "../../views/overview.js";
import { pageIn, pager } from "../pages.js";

export async function storiesView(route) {
  const period = await periodFor(route);
  const { words = "", order } = route.parameters;
  const kind = Object.hasOwn(KINDS, route.parameters.kind) ? route.parameters.kind : "";
  const [page, by_size, { axis }] = [pageIn(route), order === "size", period];
  const found = await ask("listing", { ...period.asked, kind, words, by_size, page });
  const courses = coursesOn(axis, coursesOf(found));
  const orders = Object.entries({ "": "Newsworthy first", size: "Largest first" });
  const draw = (course) => storyLane({ route, period, axis }, course);
  return [
    h("p.kicker", period.name),
    h("h1", counted(found.total, "story", "stories")),
    notice(period.remark),
    run.slots.length > 1 && h("div.controls", periodControls(route, period)),
    h(
      "div.controls",
      filterForm(route, "words", "Name or keyword", { size: 16 }),
      choices(route, "kind", Object.entries({ "": "All", ...KINDS }), kind),
      choices(route, "order", orders, by_size ? "size" : ""),
    ),
    courses.length
      ? board(
          axis,
          { title: run.title, units: unitsOf(route.measure) },
          h("ol.lanes", courses.map(draw)),
        )
      : notice("No story is listed here."),
    pager(route, page, found.total, found.step),
  ];
}
