"""The folder that the examples in docs/requests.md are typed in."""

import os
import zipfile
from datetime import datetime

TEXTS = {"todo.txt": "buy milk\ncall the bank\n", "notes.txt": "an idea\n", "run.sh": "true\n"}
OTHERS = (
    *("Tax Return 2023.pdf", "invoice_jan.pdf", "invoice_feb.pdf", "holiday.jpg", "IMG_01.JPG"),
    *("Screenshot 1.png", "debug.log", "film.mp4", "发票.xlsx", "docs/plan.md", "docs/old.log"),
)


def fill(nlsh):
    nlsh.given(TEXTS | {name: f"\0{name}" for name in OTHERS})
    nlsh.given({"report.pdf": "\0report"}, age_days=45)
    march = datetime(2023, 3, 15).timestamp()
    os.utime(nlsh.root / "Tax Return 2023.pdf", (march, march))
    os.truncate(nlsh.root / "film.mp4", 200 << 20)
    os.chmod(nlsh.root / "run.sh", 0o644)
    with zipfile.ZipFile(nlsh.root / "bundle.zip", "w") as bundle:
        bundle.writestr("inside.txt", "text")
