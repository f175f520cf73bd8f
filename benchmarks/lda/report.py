"""Markdown tables and the plot."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from benchmarks.lda.cases import Case
from benchmarks.lda.libraries import OURS, SAMPLERS, VARIATIONAL
from benchmarks.lda.trials import SWEEPS, Trial, fastest_peer, medians


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(row)} |")
    print(flush=True)


def print_case(case: Case, n_tokens: int, trials: list[Trial]) -> None:
    print(f"### {case.title}\n\n{n_tokens:,} tokens, alpha {case.alpha}.\n")
    finals = [curve[-1] for name in SAMPLERS if (curve := medians(trials, name))]
    print_table(
        ["Library", "Runs", "CPU s", "Million tokens/s", "Peak MB", "Perplexity", "Log-likelihood"],
        (
            [
                final.library,
                str(sum(trial[:2] == final[:2] for trial in trials)),
                f"{final.seconds:.1f}",
                f"{n_tokens * SWEEPS / final.seconds / 1e6:.1f}",
                f"{final.peak_megabytes:,.0f}",
                f"{final.perplexity:,.0f}",
                f"{final.log_likelihood:.3f}",
            ]
            for final in finals
        ),
    )
    passes = [curve for name in VARIATIONAL if (curve := medians(trials, name))]
    bests = [min(curve, key=lambda trial: trial.perplexity) for curve in passes]
    if bests:
        print_table(
            ["Library", "Best perplexity", "Passes", "CPU s", f"CPU s for {OURS} to match it"],
            (
                [
                    best.library,
                    f"{best.perplexity:,.0f}",
                    str(best.sweeps),
                    f"{best.seconds:.1f}",
                    _time_to_match(best, trials),
                ]
                for best in bests
            ),
        )


def _time_to_match(peer: Trial, trials: list[Trial]) -> str:
    matches = (ours for ours in medians(trials, OURS) if ours.perplexity <= peer.perplexity)
    return next((f"{ours.seconds:.2f}" for ours in matches), "not matched")


def print_summary(results: dict[Case, list[Trial]]) -> None:
    rows = []
    for case, trials in results.items():
        ours, peer = medians(trials, OURS)[-1], fastest_peer(trials)
        if peer:
            rows.append(
                [
                    case.title,
                    peer.library,
                    f"{peer.seconds / ours.seconds:.1f} times",
                    f"{ours.perplexity / peer.perplexity - 1:+.1%}",
                    f"{ours.log_likelihood - peer.log_likelihood:+.3f}",
                ]
            )
    print("### Summary\n")
    columns = "Our speed", "Our perplexity", "Our log-likelihood"
    print_table(["Case", "Fastest peer of equal quality", *columns], rows)


def plot(results: dict[Case, list[Trial]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(4 * len(results) + 1.5, 3.8), layout="constrained")
    panels = figure.subplots(1, len(results), squeeze=False)[0]
    lines = {}
    for panel, (case, trials) in zip(panels, results.items(), strict=True):
        for number, library in enumerate(SAMPLERS | VARIATIONAL):
            if curve := medians(trials, library):
                (lines[library],) = panel.plot(
                    [trial.seconds for trial in curve],
                    [trial.perplexity for trial in curve],
                    "o-" if library in SAMPLERS else "s--",
                    color=f"C{number}",
                    linewidth=2.5 if library == OURS else 1.2,
                    markersize=4,
                )
        panel.set(title=case.title, xlabel="CPU seconds", xscale="log")
        panel.xaxis.set_major_formatter("{x:g}")
        panel.grid(alpha=0.3)
    panels[0].set_ylabel("Held-out perplexity (lower is better)")
    figure.legend(lines.values(), lines, loc="outside right center", frameon=False)
    figure.savefig(path, dpi=110)
