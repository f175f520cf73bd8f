// Open a report.

import { notice } from "./dom.js";
import { start } from "./main.js";
import { main } from "./router.js";
import { snapshot } from "./snapshot/snapshot.js";

addEventListener("unhandledrejection", () => {
  main.replaceChildren(
    notice(
      "This report could not be opened. It needs a browser from 2023 or later, and the whole file.",
    ),
  );
  main.ariaBusy = null;
});

start(snapshot);
