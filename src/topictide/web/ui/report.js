// Open a report.

import { start } from "./main.js";
import { snapshot } from "./snapshot/snapshot.js";

start(snapshot);
