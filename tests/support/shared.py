"""Public test input, which is kept beside the project and not in it."""

import pytest

from tests.support.paths import ROOT

SHARED = ROOT.parent / "shared"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the ../shared folder is absent")
