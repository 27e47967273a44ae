"""What the release gives when it uses each thing that it stored."""

from pathlib import Path

from released.making.release import OUT
from released.opening import USES, use
from released.surface import among_stored, rules_version, write


def main() -> None:
    given = {}
    for case, (_, name) in USES.items():
        with among_stored(OUT):
            if Path(name).exists():
                given[case] = use(case)
    write(OUT / "stored.json", given)
    write(OUT / "release.json", {"rules_version": rules_version()})


if __name__ == "__main__":
    main()
