from collections import Counter
from pathlib import Path

import mmtau


def test_no_folder_holds_more_than_fifteen_modules():
    modules = Path(mmtau.__file__).parent.rglob("*.py")
    counts = Counter(path.parent for path in modules if path.name != "__init__.py")
    assert {folder: count for folder, count in counts.items() if count > 15} == {}
