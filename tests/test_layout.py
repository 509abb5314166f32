import re
from collections import Counter
from pathlib import Path

import sumtrace


def test_no_two_classes_share_a_name():
    sources = Path(sumtrace.__file__).parent.rglob("*.py")
    names = Counter(
        name for path in sources for name in re.findall(r"^class (\w+)", path.read_text(), re.M)
    )
    assert not [name for name, count in names.items() if count > 1]
