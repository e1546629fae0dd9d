import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks.chaos.ledger import account
from benchmarks.chaos.storm import Storm


def main() -> int:
    parser = argparse.ArgumentParser(description="Kill fareclaw at work, and count what was lost.")
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="an empty folder in which to leave the home and the log")
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as scratch,
        Storm(options.keep or Path(scratch), options.seed) as storm,
    ):
        while storm.kills < options.kills:
            storm.rough_day(min(10, options.kills - storm.kills))
            print(f"{storm.family.today}: {storm.kills} kills", file=sys.stderr)
        storm.clear_up()
        report = account(storm)
    print(report)
    return 1 if report.wrongs else 0


sys.exit(main())
