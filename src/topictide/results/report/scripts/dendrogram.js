// A dendrogram on its side, with one line of text for each leaf.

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

/** Branches whose leaves are all of one group are drawn strong. */
function dendrogram(leaves, linkage, kept, groupOf, drawLeaf) {
  // A tree of thousands of topics can be as deep, so it is walked without recursion.
  const order = [];
  for (const stack = [pruned(leaves, linkage, kept, groupOf)]; stack.length;) {
    order.push(stack.pop());
    stack.push(...(order.at(-1).children?.toReversed() ?? []));
  }
  const tips = order.filter((node) => node.leaf);
  tips.forEach((node, at) => (node.y = at + 0.5));
  const paths = { loose: "", tight: "" };
  for (const node of order.toReversed().filter((one) => one.children)) {
    const [a, b] = node.children;
    node.y = (a.y + b.y) / 2;
    const d = `M${1 - a.height} ${a.y}H${1 - node.height}V${b.y}H${1 - b.height}`;
    paths[node.group === null ? "loose" : "tight"] += d;
  }
  const rows = tips.map((node, at) => {
    const starts = node.group === null || node.group !== tips[at - 1]?.group;
    return h(starts ? "li.starts" : "li", drawLeaf(node.leaf));
  });
  const branches = Object.entries(paths).map(([kind, d]) => svg("path", { class: kind, d }));
  return h(
    "div.dendrogram",
    h("div.heights", h("span", "unrelated"), h("span", "alike")),
    h("div.branches", canvas(1, tips.length, branches)),
    h("ol", rows),
  );
}
