"""Forms of file that are not read: how each is known, and how to get its table into a form that is."""

import re
from collections.abc import Sequence

from cliff_tui.errors import CliffError

JOBLIB = (
    "this is a joblib file, which is not read. If you trust it, re-save it: "
    "pickle.dump(joblib.load(FILE), open('q.pkl', 'wb'))"
)
PANDAS = "it holds a pickled pandas table, which is not read; save that with table.to_json('q.json', orient='index')"
SPARSE = "it holds a SciPy sparse matrix, which is not read; save that with np.save('q.npy', Q.toarray())"
TENSOR = "it holds a tensor in a form that is not read; save that with torch.save(Q.float(), 'q.pt')"
NETWORK = (
    "it holds a neural network's weights, not a table. Save the network's output for every state; "
    "with one-hot states, torch.save(network(torch.eye(STATES)), 'q.pt')"
)
_SPREADSHEET = "this is a spreadsheet or another office document; save the table's sheet as CSV"
_FROM_HDF5 = "re-save the table by its name there: np.save('q.npy', h5py.File(FILE)['Q'])"
_SAVE_IT = "have your program save the table itself, with np.save('q.npy', Q)"


def _compressed(module: str) -> str:
    unpacked = f"{module}.decompress(open(FILE, 'rb').read())"
    return f"this is compressed with {module}; unpack it: open('q', 'wb').write({unpacked})"


_BY_FIRST_BYTES = {
    rb"version https://git-lfs": "this is a Git LFS pointer, not the file itself; run 'git lfs pull' in its repository",
    rb"MATLAB 7\.3": f"this is a MATLAB 7.3 file, which is not read; {_FROM_HDF5}",
    rb"MATLAB \d\.\d MAT-file": (
        "this is a MATLAB file, which is not read; re-save the table by its name there: "
        "np.save('q.npy', scipy.io.loadmat(FILE)['Q'])"
    ),
    rb"\x89HDF": f"this is an HDF5 file, which is not read; {_FROM_HDF5}",
    rb"\x80.(?:\x95.{8})?\x8a\nl\xfc\x9cF\xf9 j\xa8P\x19": (
        "this is in PyTorch's old format, which is not read. If you trust it, re-save it: "
        "torch.save(torch.load(FILE, weights_only=False), 'q.pt')"
    ),
    rb'.{4}\0{4}\{"': (
        "this is a safetensors file, which is not read; re-save it: "
        "np.savez('q.npz', **safetensors.numpy.load_file(FILE))"
    ),
    rb"PAR1": "this is a Parquet file, which is not read; re-save it: pd.read_parquet(FILE).to_csv('q.csv')",
    rb"\x1f\x8b": _compressed("gzip"),
    rb"BZh\d1AY": _compressed("bz2"),
    rb"\xfd7zXZ": _compressed("lzma"),
    rb"x[\x01\x9c\xda]|x\^(?=.{0,60}[\0-\x08])": _compressed("zlib"),  # as joblib does when asked to compress
    rb"Rar!\x1a|7z\xbc\xaf|.{257}ustar": "this is an archive of other files; unpack it, and give the table's own file",
    rb"\xd0\xcf\x11\xe0": _SPREADSHEET,
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF.{4}WEBP": f"this is an image; {_SAVE_IT}",
    rb"%PDF-": f"this is a PDF document; {_SAVE_IT}",
    rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html)": (
        "this is a web page; if the table is on a site such as GitHub, download the raw file and not its page"
    ),
    rb'\{\s*"cells":\s*\[\s*\{\s*"(?:cell_type|attachments)"': f"this is a Jupyter notebook; {_SAVE_IT}",
}


def refuse_other_forms(data: bytes) -> None:
    for pattern, reason in _BY_FIRST_BYTES.items():
        if re.match(pattern, data[:1000], re.DOTALL):
            raise CliffError(reason)


def other_archive(names: Sequence[str]) -> CliffError:
    """Of a zip file that is neither NumPy's nor PyTorch's."""
    if "[Content_Types].xml" in names or "mimetype" in names:
        return CliffError(_SPREADSHEET)
    return CliffError("this is a zip of other files; unpack it, and give the table's own file")


def refuse_long_form(text: str) -> None:
    """Columns for the state, then one for the action, then one for the value; or lines such as Q[3, 1] = 0.5."""
    if len(re.findall(r"(?m)^\s*Q[\[(].{1,40}[\])]\s*[=:]\s*[-\d.e]+\s*$", text[:2000], re.I)) > 3:
        raise CliffError(f"it has one line for each state and action; {_SAVE_IT}")
    for skipped, line in enumerate(text[:2000].splitlines()[:10]):
        separator = max(",;\t ", key=lambda mark: (line.count(mark) > 1 and mark != " ", line.count(mark)))
        names = [name.strip('"') for name in line.split(separator)]
        actions = [name for name in names[1:-1] if re.fullmatch(r"\s*(?:a|act|action|move|direction)\s*", name, re.I)]
        before = names[: names.index(actions[0])] if actions else []
        states = [name for name in before if re.fullmatch(r"\s*(?:(?:state|row|col|cell|pos).*|[srcxyij])", name, re.I)]
        if states and not re.search("reward|next", line, re.I):  # with those it is a log of steps
            options = "" if separator == "," else f", sep={separator!r}"
            options += f", skiprows={skipped}" if skipped else ""
            raise CliffError(
                "it has one row for each state and action; expected one row for each state. Re-save it: "
                f"pd.read_csv(FILE{options}).pivot(index={states}, columns={actions[0]!r}, "
                f"values={names[len(before) + 1]!r}).to_json('q.json', orient='index')"
            )
