// A dendrogram on its side, with one line of text for each leaf.

import { canvas, h } from "../dom.js";
import { sum } from "../wording.js";
import { lettering } from "./drawing.js";
import { saveButtons } from "./saving.js";
import { pathOf } from "./strip.js";

/** Build the tree of the kept leaves from a SciPy linkage. The heavier branch comes first. */
function pruned(leaves, linkage, kept, groupOf) {
  const nodes = leaves.map(
    (leaf) =>
      kept.has(leaf) && { leaf, height: 0, weight: leaf.window_share, group: groupOf(leaf) },
  );
  for (const [a, b, height] of linkage) {
    const children = [nodes[a], nodes[b]].filter(Boolean).sort((x, y) => y.weight - x.weight);
    const group = children[0]?.group === children[1]?.group ? children[0]?.group : null;
    nodes.push(
      children.length < 2 ? children[0] : { children, height, group, weight: children[0].weight },
    );
  }
  return nodes.at(-1);
}

/** The leaves in order, each with whether it `starts` a group, and the branches as shapes. */
export function laidOut(leaves, linkage, kept, groupOf) {
  // A tree of thousands of topics can be as deep, so it is walked without recursion.
  const order = [];
  for (const stack = [pruned(leaves, linkage, kept, groupOf)]; stack.length;) {
    order.push(stack.pop());
    stack.push(...(order.at(-1).children?.toReversed() ?? []));
  }
  const tips = order.filter((node) => node.leaf);
  tips.forEach((node, at) => (node.y = at + 0.5));
  const line = (node) => ({
    leaf: node.leaf,
    starts: node.group === null || node.group !== tips[node.y - 1.5]?.group,
  });
  const forks = order.toReversed().filter((node) => node.children);
  for (const node of forks) node.y = (node.children[0].y + node.children[1].y) / 2;
  return { lines: tips.map(line), forks };
}

/** Branches whose leaves are all of one group are drawn strong. `yOf` places a node. */
function branchShapes(forks, yOf) {
  const paths = { grey: "", blue: "" };
  for (const node of forks) {
    const [a, b] = node.children;
    const d = `M${1 - a.height} ${yOf(a)}H${1 - node.height}V${yOf(b)}H${1 - b.height}`;
    paths[node.group === null ? "grey" : "blue"] += d;
  }
  return Object.entries(paths).map(([hue, d]) => ({
    hue,
    d,
    line: hue === "grey" ? "thin" : true,
  }));
}

/** Each line draws the branches that pass it, so it can be as tall as its text needs. */
function branchesBy({ lines, forks }) {
  const pieces = lines.map(() => ({ grey: "", blue: "" }));
  for (const { children, height, group } of forks) {
    const [hue, x] = [group === null ? "grey" : "blue", 1 - height];
    const [from, to] = children.map((node) => node.y);
    for (const node of children) {
      const at = Math.floor(node.y);
      pieces[at][hue] += `M${1 - node.height} ${node.y - at}H${x}`;
    }
    for (let at = Math.floor(from); at < to; at++) {
      pieces[at][hue] += `M${x} ${Math.max(from - at, 0)}V${Math.min(to - at, 1)}`;
    }
  }
  return pieces;
}

/** `file` names the chart; `textOf` and `table` give the leaves to its files. */
export function dendrogram(tree, drawLeaf, { textOf, table, ...file }) {
  const pieces = branchesBy(tree);
  const line = ({ leaf, starts }, at) => {
    const paths = Object.entries(pieces[at]).map(([hue, d]) => d && pathOf({ hue, d, line: true }));
    return h(
      starts ? "li.starts" : "li",
      h("div.branches", canvas(1, 1, paths)),
      h("div.leaf", drawLeaf(leaf)),
    );
  };
  function draw(sheet) {
    const box = { x: sheet.left, y: 0, width: 180, height: 1 };
    sheet.y += 16;
    sheet.add(
      lettering("unrelated", box.x, sheet.y),
      lettering("alike", box.x + box.width, sheet.y, { anchor: "end" }),
    );
    const middles = tree.lines.map(({ leaf }) => {
      const top = (sheet.y += 5);
      sheet.write(textOf(leaf), { size: 12, hue: "ink" }, sheet.right - 214, 214);
      return (top + sheet.y) / 2 + 4;
    });
    const yOf = (node) => (node.leaf ? middles[node.y - 0.5] : node.middle);
    for (const node of tree.forks) node.middle = sum(node.children, yOf) / 2;
    sheet.shapes(box, branchShapes(tree.forks, yOf), 1, 1);
  }
  return h(
    "div.dendrogram",
    h(
      "div.under",
      h("div.heights", h("span", "unrelated"), h("span", "alike")),
      saveButtons({ ...file, draw, table }),
    ),
    h("ol", tree.lines.map(line)),
  );
}
