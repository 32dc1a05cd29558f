"""Language tags, such as es-MX: which way they are written, and which catalogues suit them."""

import re
from pathlib import Path
from typing import NamedTuple

RIGHT_TO_LEFT = {"Adlm", "Arab", "Hebr", "Mand", "Nkoo", "Rohg", "Samr", "Syrc", "Thaa"}
_TAG = re.compile(r"([a-z]{2,3})(?:-([a-z]{4}))?(?:-([a-z]{2}|\d{3}))?(?:-.+)?")


class Tag(NamedTuple):
    language: str
    script: str
    region: str

    @classmethod
    def parse(cls, text: str) -> "Tag":
        """Read a tag or a POSIX locale. What is neither has no language."""
        found = _TAG.fullmatch(text.lower().replace("_", "-"))
        language, script, region = found.groups("") if found else ("", "", "")
        return cls(language, script.title(), region.upper())

    def __str__(self) -> str:
        return "-".join(filter(None, self))

    @property
    def likely_script(self) -> str:
        """The script that it names or else, by Unicode's CLDR, implies: Hant for zh-TW."""
        if self.script or self.language == "en":
            return self.script or "Latn"
        from babel.core import get_global

        likely = get_global("likely_subtags")
        full = likely.get(f"{self.language}_{self.region}") or likely.get(self.language, "")
        return Tag.parse(full).script

    @property
    def direction(self) -> str:
        return "rtl" if self.likely_script in RIGHT_TO_LEFT else "ltr"

    def catalogues_in(self, folder: Path) -> list[Path]:
        """Return the .po files that its readers can read, the most general first."""
        suitable = [
            path
            for path in sorted(folder.glob("*.po"))
            if (other := Tag.parse(path.stem)).language == self.language
            and other.likely_script == self.likely_script
            and other.region in ("", self.region)
        ]
        return sorted(suitable, key=lambda path: Tag.parse(path.stem).region)
