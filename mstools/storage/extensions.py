"""Names that promise another kind of file than the one that is written."""

import logging
from pathlib import Path

from mstools.storage.files import StrPath

log = logging.getLogger(__name__)

_WELL_KNOWN = {
    "a compressed file": "7z bz2 gz lz4 rar tar tgz xz zip zst",
    "a data file": "arrow db feather h5 hdf5 mat npy npz orc parquet pickle pkl sqlite",
    "a document": "doc docx epub htm html odt pdf pptx ps rtf tex",
    "a picture": "bmp eps gif jpeg jpg png svg tif tiff webp",
    "a table": "csv tsv",
    "a spreadsheet": "numbers ods xls xlsb xlsm xlsx",
    "structured text": "json jsonl ndjson toml xml yaml yml",
}


def warn_of_extension(path: StrPath, content: str) -> None:
    """Warn if `path`, which gets `content` (such as "plain CSV"), is named as another kind of file.

    Call it only where the extension is not one of those that chose the content.
    """
    suffix = Path(path).suffix.lower()
    for kind, extensions in _WELL_KNOWN.items():
        if suffix[1:] in extensions.split() and suffix[1:] not in content.lower().split():
            log.warning(
                "Warning: %s is written as %s, though %s names %s.", path, content, suffix, kind
            )
