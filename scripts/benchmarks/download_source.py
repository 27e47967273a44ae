"""`pip download --no-deps` of one source package, stopping before pip would run its setup.py.

pip has no option for that, so this calls its internals, and runs under the pip that `peers.py` pins.
The arguments are the package's name, its version and a folder. The answer is the archive's path.
"""

import sys
from pathlib import Path

from pip._internal.commands.download import DownloadCommand
from pip._vendor.packaging.specifiers import SpecifierSet

name, version, folder = sys.argv[1:]
command = DownloadCommand("download", "")
options, _ = command.parse_args(["--no-binary", name])  # with the user's own index and certificates
with command.main_context():
    session = command.get_default_session(options)
    finder = command._build_package_finder(options, session, ignore_requires_python=True)
    found = finder.find_best_candidate(name, SpecifierSet(f"=={version}")).best_candidate
    if not found:
        sys.exit(f"pip finds no source package of {name} {version}. Check its index with `pip config list`.")
    answer = session.get(found.link.url_without_fragment, headers={"Accept-Encoding": "identity"})
    answer.raise_for_status()
    archive = Path(folder, found.link.filename)
    archive.write_bytes(answer.content)
    print(archive)
