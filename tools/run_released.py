"""Run a release's notebooks against today's library: python tools/run_released.py [COMMIT]"""

import io
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
RELEASE = "d125716"


def main(commit: str) -> int:
    archive = subprocess.run(
        ["git", "archive", "--format=zip", commit, "book"], cwd=ROOT, capture_output=True
    )
    if archive.returncode:
        sys.exit(f"This clone does not have commit {commit}; fetch its whole history.")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(folder)
        notebooks = sorted(Path(folder).glob("book/*.ipynb"))
        return subprocess.call([sys.executable, "-m", "rtree", "verify", *notebooks], cwd=ROOT)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1] if len(sys.argv) > 1 else RELEASE))
