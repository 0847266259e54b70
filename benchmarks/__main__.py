"""Every figure of docs/speed.md, one benchmark after another. For an idle Linux machine, from the project's root.

    python -m benchmarks [--llama http://127.0.0.1:8080] [NAME...]

Each also runs by itself, as `python -m benchmarks.NAME`, and its file opens with its method and its options.
"""

import argparse
import subprocess
import sys
import time

RUNS = (
    "turns",
    "rereading",
    "crowd",
    "crowd --rounds 1 --latency 0.1",
    "crowd --chats 500 --rounds 1",
    "crowd --chats 500 --rounds 1 --latency 0.1",
    "crowd --platform telegram --rounds 1",
    "crowd --platform telegram --rounds 1 --latency 0.1",
    "neighbours",
    "commands",
    "library",
    "editing",
    "erasure",
    "agents --turns 8 --settle 20",
    "recall_speed",
)


def main() -> None:
    parser = argparse.ArgumentParser(
        "python -m benchmarks", description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--llama", metavar="URL", help="a llama-server with a context of 4,096, for `prefix`")
    parser.add_argument("names", nargs="*", metavar="NAME", help="only these")
    arguments = parser.parse_args()
    runs = [*map(str.split, RUNS), *([["prefix", arguments.llama]] if arguments.llama else [])]
    if unknown := set(arguments.names).difference(name for name, *_ in runs):
        parser.error(f"no such benchmark, or it needs --llama: {', '.join(unknown)}")
    failed = []
    for name, *options in (run for run in runs if run[0] in arguments.names or not arguments.names):
        print("\n##", name, *options, end="\n\n", flush=True)
        began = time.monotonic()
        if subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *options]).returncode:
            failed.append(name)
        print(f"\n({time.monotonic() - began:.0f} s)", flush=True)
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
