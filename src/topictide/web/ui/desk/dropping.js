// Choosing files or a folder, by a dialog or by dropping them.

import { h } from "../dom.js";

/** Every file under a dropped entry, as [path, file]. */
async function filesUnder(entry) {
  if (entry.isFile)
    return [[entry.fullPath.slice(1), await new Promise((...ends) => entry.file(...ends))]];
  const [reader, found] = [entry.createReader(), []];
  // A folder is read in batches, until one is empty.
  for (;;) {
    const entries = await new Promise((...ends) => reader.readEntries(...ends));
    if (!entries.length) return found;
    for (const one of entries) found.push(...(await filesUnder(one)));
  }
}

const withPaths = (files) => [...files].map((file) => [file.webkitRelativePath || file.name, file]);

/** `take` gets the files as [path, file]. They may be dropped anywhere on the page. */
export function dropZone(take) {
  function chooser(text, attributes) {
    function onchange() {
      take(withPaths(input.files));
      input.value = "";
    }
    const input = h("input", { type: "file", hidden: "", onchange, ...attributes });
    return [h("button", { onclick: () => input.click() }, text), input];
  }
  const zone = h(
    "div.drop",
    h("p", h("b", "Drop files or a folder here")),
    h("p.note", "Tables, documents and exports with a text and a date. They stay on this machine."),
    h(
      "div.controls",
      chooser("Choose files", { multiple: "" }),
      chooser("Choose a folder", { webkitdirectory: "" }),
    ),
  );
  document.ondragover = (event) => {
    event.preventDefault();
    zone.classList.add("over");
  };
  document.ondragleave = () => zone.classList.remove("over");
  document.ondrop = async (event) => {
    event.preventDefault();
    zone.classList.remove("over");
    const { items, files } = event.dataTransfer;
    if (!zone.isConnected || !files.length) return;
    const entries = [...items].map((item) => item.webkitGetAsEntry());
    const hasFolder = entries.some((entry) => entry?.isDirectory);
    take(
      hasFolder
        ? (await Promise.all(entries.filter(Boolean).map(filesUnder))).flat()
        : withPaths(files),
    );
  };
  return zone;
}
