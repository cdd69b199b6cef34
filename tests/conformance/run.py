"""Gives every conformance case to a client's driver, and exits with 1 if any fails."""

import argparse
import asyncio
import sys

import scripted
import worked
from cases import Driver, Mismatch

CASE_TIMEOUT_S = 30


async def run(command: list[str], only: str) -> bool:
    cases = {name: case for name, case in [*worked.cases(), *scripted.cases()] if only in name}
    failures = 0
    driver = await Driver.start(command)
    for name, case in cases.items():
        try:
            await asyncio.wait_for(case(driver), CASE_TIMEOUT_S)
        except (Mismatch, TimeoutError) as failure:
            failures += 1
            print(f"FAILED {name}: {str(failure) or 'it timed out'}")
            # It may still owe this case an answer.
            await driver.kill()
            driver = await Driver.start(command)
    await driver.kill()
    print(f"{len(cases) - failures} of {len(cases)} conformance cases passed")
    return bool(cases) and not failures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="run the cases whose names hold this")
    parser.add_argument("driver", nargs="+", help="the driver's command line")
    args = parser.parse_args()
    sys.exit(0 if asyncio.run(run(args.driver, args.only)) else 1)


if __name__ == "__main__":
    main()
