"""Zip files: NumPy's .npz and PyTorch's checkpoints, with their sizes checked before anything is unpacked."""

import io
import zipfile

from cliff_tui.errors import CliffError
from cliff_tui.files.disk import LIMIT, MAX_BYTES
from cliff_tui.files.forms import other_archive

MAX_MEMBERS = 1000
# Python unpacks the other methods without any limit, whatever size a member claims.
_SAFE_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


def read_archive(data: bytes) -> tuple[bytes | None, dict[str, bytes]]:
    """PyTorch's pickle and its tensors' storages by name; or None and the .npy files by name."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            names = archive.namelist()
            pickles = [name for name in names if name.endswith("/data.pkl") and name.count("/") == 1]
            if pickles:
                folder = pickles[0].removesuffix(".pkl") + "/"
                members = _unpacked(archive, [pickles[0], *(name for name in names if name.startswith(folder))])
                return members.pop(pickles[0]), {name.removeprefix(folder): each for name, each in members.items()}
            if members := _unpacked(archive, [name for name in names if name.endswith(".npy")]):
                return None, {name.removesuffix(".npy"): each for name, each in members.items()}
            raise other_archive(names)
    except CliffError:
        raise
    except Exception as error:  # zipfile and zlib have many errors of their own
        raise CliffError("the archive is cut short or damaged") from error


def _unpacked(archive: zipfile.ZipFile, names: list[str]) -> dict[str, bytes]:
    members = [archive.getinfo(name) for name in names]
    size = sum(member.file_size for member in members)
    if size > MAX_BYTES:
        raise CliffError(f"the archive's arrays unpack to {size // 2**20:,} MB; {LIMIT}")
    if len(members) > MAX_MEMBERS:
        raise CliffError(f"the archive holds {len(members):,} arrays; the limit is {MAX_MEMBERS:,}")
    if any(member.compress_type not in _SAFE_METHODS or member.flag_bits & 1 for member in members):
        raise CliffError("the archive is encrypted, or packed by a method that is not read; unpack it first")
    return {member.filename: archive.open(member).read(member.file_size) for member in members}
