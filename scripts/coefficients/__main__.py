"""Derives the polynomials of op_definitions/math. See docs/internals/math.md."""

import argparse
import re
import sys
from pathlib import Path

from mlir import derive
from polynomials import POLYNOMIALS

LIBRARY = Path(__file__).resolve().parents[2] / "op_definitions" / "math"


def find_definition(name: str) -> tuple[Path, str]:
    """The file that defines the function, and the function's text."""
    pattern = re.compile(rf"^func\.func private @{name}\(%.*?^}}", re.MULTILINE | re.DOTALL)
    for path in sorted(LIBRARY.glob("*.mlir")):
        if match := pattern.search(path.read_text()):
            return path, match.group()
    sys.exit(f"No file in {LIBRARY} defines @{name}. Print it, and paste it where it belongs.")


def main() -> int:
    known = {polynomial.name: polynomial for polynomial in POLYNOMIALS}
    parser = argparse.ArgumentParser(prog="scripts/coefficients", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="a polynomial (default: all)")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--check", action="store_true", help="fail if the files differ")
    mode.add_argument("--write", action="store_true", help="update the files")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in known]:
        parser.error(f"no polynomial is named {unknown[0]}. There are: {', '.join(known)}")

    status = 0
    for name in arguments.names or known:
        derived = derive(known[name])
        if not (arguments.check or arguments.write):
            print(derived)
            continue
        path, current = find_definition(name)
        if current == derived:
            continue
        if arguments.write:
            path.write_text(path.read_text().replace(current, derived))
            print(f"{path.name}: updated @{name}")
        else:
            print(f"{path.name}: @{name} differs from its derivation. Run with --write.")
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
