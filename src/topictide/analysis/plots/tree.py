"""A dendrogram of topics, on its side so that their keywords can be read."""

import plotly.graph_objects as go
from scipy.cluster.hierarchy import leaves_list

from topictide.analysis.plots import marks
from topictide.queries.dendrogram import Hierarchy

_KEYWORDS = 5


def dendrogram(tree: Hierarchy) -> go.Figure:
    leaves = tree.leaves.to_dicts()
    order = leaves_list(tree.linkage).tolist() if len(leaves) > 1 else range(len(leaves))
    # SciPy's own layout recurses, and a tree of 1,000 topics can be too deep for that.
    nodes = {leaf: (0.0, float(line)) for line, leaf in enumerate(order)}
    xs, ys = [], []
    for node, (a, b, height, _) in enumerate(tree.linkage.tolist(), len(leaves)):
        (xa, ya), (xb, yb) = nodes[int(a)], nodes[int(b)]
        nodes[node] = (height, (ya + yb) / 2)
        xs += [xa, height, height, xb, None]
        ys += [ya, ya, yb, yb, None]

    slots = tree.leaves["slot"]
    clock = "%Y-%m-%d %H:%M" if any(slot.hour or slot.minute for slot in slots) else "%Y-%m-%d"
    labels = []
    for leaf in (leaves[at] for at in order):
        when = f"{leaf['slot']:{clock}}, " if slots.n_unique() > 1 else ""
        words = marks.literal(" ".join(leaf["keywords"][:_KEYWORDS]), 50)
        labels.append(f"{words} ({when}topic {leaf['topic']})")
    branches = go.Scatter(x=xs, y=ys, mode="lines", line_color=marks.BLUE, hoverinfo="x")
    return go.Figure(branches).update_layout(
        template="plotly_white",
        title="Hierarchy of topics" if leaves else "No topics",
        height=200 + 18 * len(leaves),
        xaxis={"title": "Distance (1 - cosine similarity)", "range": [0, 1.02]},
        yaxis={
            "tickvals": list(range(len(labels))),
            "ticktext": labels,
            "range": [len(labels), -1],
            "showgrid": False,
            "zeroline": False,
        },
    )
