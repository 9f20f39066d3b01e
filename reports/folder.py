"""The site's folder, in which only what lemmalab wrote is ever replaced or removed."""

from collections.abc import Mapping
from pathlib import Path

from pydantic import BaseModel, ValidationError

from lemmalab.statements.core.errors import InputError
from lemmalab.statements.core.files import digest, write_file

SIGNATURE = "Written by lemmalab report, which replaces this file when it runs again."
"""Every file starts with it, so one is still known for ours after an interrupted build."""
_MANIFEST = ".lemmalab-site.json"
_HEAD = 200


class _Manifest(BaseModel):
    signature: str = SIGNATURE
    source: str = ""
    digests: dict[str, str] = {}


class SiteFolder:
    def __init__(self, root: Path) -> None:
        self.root = root
        try:
            self._manifest = _Manifest.model_validate_json(self._read(_MANIFEST) or b"")
        except ValidationError:
            self._manifest = _Manifest()

    def is_current(self, source: str) -> bool:
        """Whether it holds, undamaged, the site that was built from this source."""
        return self._manifest.source == source and all(map(self._is_untouched, self._manifest.digests))

    def update(self, files: Mapping[str, str], source: str) -> None:
        """Nothing is written if any of the names is taken by someone else's file."""
        contents = {name: text.encode() for name, text in files.items()}
        manifest = _Manifest(source=source, digests={name: digest(new) for name, new in contents.items()})
        contents[_MANIFEST] = manifest.model_dump_json(indent=1).encode()
        present = {name: self._read(name) for name in contents}
        for name, old in present.items():
            if old and SIGNATURE.encode() not in old[:_HEAD]:
                raise InputError(
                    f"{self.root / name}: lemmalab did not write this; move it, or choose another --out"
                )
        for name, new in contents.items():
            if new != present[name]:
                write_file(self.root / name, new)
        for page in self.root.glob("*/*.html"):
            name = page.relative_to(self.root).as_posix()
            if name not in contents and self._is_untouched(name):
                page.unlink(missing_ok=True)
        self._manifest = manifest

    def _is_untouched(self, name: str) -> bool:
        return (
            name in self._manifest.digests and digest(self._read(name) or b"") == self._manifest.digests[name]
        )

    def _read(self, name: str) -> bytes | None:
        try:
            return (self.root / name).read_bytes()
        except FileNotFoundError:
            return None
        except OSError as error:
            raise InputError(f"{self.root / name}: cannot be replaced: {error.strerror}") from None
