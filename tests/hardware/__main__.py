# SPDX-License-Identifier: GPL-2.0-only
"""Run a load, and compare drmtelem's figures with the witnesses that this machine has."""

# A "witness" is a source other than drmtelem for the same figure: a driver's file in sysfs,
# the clients' fdinfo, or the load's own timing. "Ours" means drmtelem's figure.
import argparse
import signal
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from gpu import CannotRun, drmtelem, find_gpus
from phases import check, say
from report import EXIT_CANNOT_RUN, EXIT_FAIL, render, status


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="check-hardware", description=__doc__,
        epilog="Exit status: 0 passed, 1 failed, 2 could not run, 3 no witness of the load.")
    parser.add_argument("-d", "--device", help="as in drmtelem (default: each in turn)")
    parser.add_argument("--seconds", type=float, default=10, help="of each phase (default: 10)")
    parser.add_argument("command", nargs="*", help="after --, a load that runs until it is "
                        "stopped (default: a built-in one, for OpenGL ES)")
    options = parser.parse_args()
    if not 1 <= options.seconds <= 600:
        parser.error("--seconds must be from 1 to 600")
    return options


def main() -> int:
    options = parse()
    gpus, version = find_gpus(options.device), drmtelem("--version").strip()
    if options.command and len(gpus) > 1:
        raise CannotRun("say which device the load is for, with DEVICE= or -d: " +
                        ", ".join(f"{gpu.name} ({gpu.driver})" for gpu in gpus))
    statuses = []
    for gpu in gpus:
        try:
            with TemporaryDirectory() as scratch:
                facts, rows = check(gpu, options.command, options.seconds, Path(scratch))
        except CannotRun as problem:
            say(gpu, str(problem))
            statuses.append(EXIT_CANNOT_RUN)
        else:
            print(f"\n{render(gpu, version, facts, rows)}", flush=True)
            statuses.append(status(gpu, rows))
    return EXIT_FAIL if EXIT_FAIL in statuses else max(statuses)


if __name__ == "__main__":
    # The load runs in its own session, so it does not get our signals. Turn them into a
    # normal exit, which stops it.
    for ending in signal.SIGHUP, signal.SIGINT, signal.SIGTERM:
        signal.signal(ending, lambda number, _: sys.exit(128 + number))
    try:
        sys.exit(main())
    except CannotRun as error:
        print(f"check-hardware: {error}", file=sys.stderr)
        sys.exit(EXIT_CANNOT_RUN)
