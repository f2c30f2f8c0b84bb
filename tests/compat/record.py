"""Records the pins that are missing, with a checkout of the release.

git worktree add ../release be7b5e2
python tests/compat/record.py ../release
"""

import os
import sys
from pathlib import Path

if __name__ == "__main__":
    if len(sys.argv) != 2 or not Path(sys.argv[1], "mentalpoker").is_dir():
        sys.exit(__doc__)
    ours, release = Path(__file__).resolve().parents[1], Path(sys.argv[1]).resolve()
    # Everything but this folder comes from the release: the program and the simulator alike.
    sys.path[0], sys.dont_write_bytecode = str(release), True
    os.environ["PYTHONDONTWRITEBYTECODE"] = "1"
    os.chdir(release)
    import tests

    tests.__path__.append(str(ours))
    from tests.compat.recorder.recording import record_missing

    record_missing()
