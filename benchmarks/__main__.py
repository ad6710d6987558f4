"""Runs the benchmarks: all of them, or one with its own options."""

import argparse
import subprocess
import sys

PARTS = ["against_peers", "waiting", "scale", "hosted", "evidence", "doctor", "classifier"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("part", nargs="?", choices=PARTS)
    parser.add_argument("options", nargs=argparse.REMAINDER)
    chosen = parser.parse_args()
    for part in [chosen.part] if chosen.part else PARTS:
        print(f"\n# {part}\n", flush=True)
        if status := subprocess.call([sys.executable, "-m", f"benchmarks.{part}", *chosen.options]):
            sys.exit(status)


if __name__ == "__main__":
    main()
