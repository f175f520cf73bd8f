"""python -m benchmarks.reading RAW_TWEETS [--parts PART...] [--texts FILE...]"""

import argparse
import tempfile
from pathlib import Path

from benchmarks.reading import replay, storing

PARTS = ("cost", "scaling", "folder", "watch")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tweets", help="JSON lines of Twitter's API v1.1, plain or compressed")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--texts", nargs="+", help="posts for the replay (default: the tweets)")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if "cost" in args.parts:
            storing.cost(args.tweets, folder)
        if "scaling" in args.parts:
            storing.scaling(args.tweets, folder)
        if "folder" in args.parts:
            storing.documents(args.tweets, folder)
        if "watch" in args.parts:
            replay.keeping_up(args.texts or [args.tweets], folder)


if __name__ == "__main__":
    main()
