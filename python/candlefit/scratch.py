import shutil
import tempfile
import weakref
from pathlib import Path


class Scratch:
    """A temporary folder that goes, without a ResourceWarning, when nothing refers to it."""

    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="candlefit-"))
        weakref.finalize(self, shutil.rmtree, self.path, ignore_errors=True)
