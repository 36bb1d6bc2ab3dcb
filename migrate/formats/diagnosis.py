"""Says what a file is, once it has failed to be what its name promised."""

import re
from pathlib import Path

_EXPORT = "Load it into the network's code and export that with paddle.jit.save"
_SIGNS = (
    (rb"version https://git-lfs", "it is a Git LFS pointer, not the file itself. Run `git lfs pull`"),
    (rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|head|body|\?xml)", "it is a web page. Download the file again"),
    (rb"PK\x03\x04|\x1f\x8b|7z\xbc\xaf|Rar!|\xfd7zXZ|.{257}ustar", "it is an archive. Unpack it first"),
    (
        rb"(\x80[\x02-\x05]|\(dp\d).*(program_desc_str|feed_var_names)",
        "it is a pickled program from early 2018, and pickles are never opened. Save it again with Paddle 1.x",
    ),
    (
        rb"\x80[\x02-\x05]|\(dp\d",
        f"it is a pickle, such as a .pdparams checkpoint, and not an exported model. {_EXPORT}",
    ),
    (rb"[\x00-\x02]\x00(v\d+\.\d+|[0-9a-f]{7,15}\0)", "it is a Paddle-Lite model. Use the one that it was made from"),
    (rb"\x08[\x01-\x20][\x12\x1a\x22\x28\x32\x3a]", "it is an ONNX model. Use the Paddle model that it was made from"),
    (
        rb'\s*\{.*"(chunkNum|feedShape|ops"\s*:\s*\[\s*\{\s*"attrs)',
        "it is a Paddle.js model. Use the one that it was made from",
    ),
    (
        rb"\n[^{]{0,600}\xef\xbf\xbd|(\xef\xbb\xbf)?\r\n[^{]",
        "it was saved as text, which changed its bytes. Copy it again as binary",
    ),
)
_WEIGHTS = rb"\0{4}[\0-\x08]\0{7}"


def diagnose(path: Path, is_program: bool) -> str | None:
    """The cause and the cure, if the file is of a kind that people mistake for a model."""
    with path.open("rb") as file:
        head = file.read(4096)
    if not head:
        return "it is empty. Copy or download it again"
    if is_program and re.match(_WEIGHTS, head):
        return "it holds weights, not a program. Give the .pdmodel, .json or __model__ that belongs to it"
    return next((cause for sign, cause in _SIGNS if re.match(sign, head, re.DOTALL)), None)
