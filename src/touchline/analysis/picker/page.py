"""The page's script and style."""

from importlib.resources import files

WEB = files("touchline.analysis.picker") / "web"
STYLE = (WEB / "picker.css").read_text(encoding="utf-8")


def script(entry: str) -> str:
    """One module, since a notebook's widget cannot import files."""
    return "\n".join(
        (WEB / name).read_text(encoding="utf-8") for name in ("rows.js", "stage.js", "picker.js", entry)
    )
