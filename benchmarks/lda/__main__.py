"""Compare LDA libraries on one core, and print the tables of docs/benchmarks.md."""

import argparse
import os
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path

from benchmarks.lda.cases import CASES, load
from benchmarks.lda.libraries import OURS, SAMPLERS, VARIATIONAL
from benchmarks.lda.report import plot, print_case, print_summary
from benchmarks.lda.studies import STUDIES
from benchmarks.lda.trials import merge_with_record, run_case

PEERS = [library for library in SAMPLERS | VARIATIONAL if library != OURS]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.lda", description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder of NAME.jsonl.gz files")
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=PEERS)
    parser.add_argument("--repeats", type=int, default=3, help="runs of ours and the fastest peer")
    parser.add_argument(
        "--quick", action="store_true", help="only the fastest peers, and not their curves"
    )
    parser.add_argument("--mallet", type=Path, help="MALLET's launcher, if it is not on PATH")
    parser.add_argument("--plot", type=Path, help="draw perplexity against time into this file")
    parser.add_argument("--record", type=Path, help="keep results here, and reuse those not rerun")
    parser.add_argument("--study", choices=STUDIES, help="measure this instead of comparing")
    options = parser.parse_args()
    cases = [CASES[name] for name in options.cases]
    for case in cases:
        if not (path := options.corpora / f"{case.corpus}.jsonl.gz").is_file():
            parser.error(f"{path} is missing")
    if options.study:
        STUDIES[options.study](options.corpora)
        return

    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    if options.mallet:
        os.environ["PATH"] = f"{options.mallet.absolute().parent}{os.pathsep}{os.environ['PATH']}"
    libraries = [OURS, *filter(_is_installed, options.peers)]
    results = {}
    for case in cases:
        train, test = load(options.corpora, case.corpus)
        chosen = [name for name in libraries if not options.quick or name in (OURS, *case.rivals)]
        results[case] = run_case(case, train, test, chosen, options.repeats, not options.quick)
        if options.record:
            results[case] = merge_with_record(options.record, case, results[case])
        print_case(case, len(train.tokens), results[case])
    print_summary(results)
    if options.plot:
        plot(results, options.plot)


def _is_installed(peer: str) -> bool:
    if peer == "mallet":
        found, remedy = bool(shutil.which("mallet")), "get it from conda-forge and give --mallet"
    else:
        module = "sklearn" if peer == "scikit-learn" else peer.partition("-")[0]
        found, remedy = bool(find_spec(module)), "install the `benchmarks` extra"
    if not found:
        print(f"Skipping {peer}, which was not found: {remedy}.", file=sys.stderr)
    return found


if __name__ == "__main__":
    main()
