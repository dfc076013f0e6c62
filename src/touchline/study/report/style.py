"""One look for every plot, and one colour for each tracker."""

import zlib

import seaborn as sns

PANEL = 4.2  # inches; its text is still readable on a phone
TRUTH = "#ffffff"
COLOURS = {
    "general": "#d62728",
    "soccer": "#1a9641",
    "kcf": "#1f77b4",
    "sa": "#ff9f1c",
    "sa-kcf": "#9b3fc0",
    "blur-kcf": "#17becf",
    "fpga-kcf": "#0b3c8c",
    "player-aware": "#e754b5",
    "nanotrack": "#00796b",
    "opencv-kcf": "#9ecae1",
    "opencv-csrt": "#8c564b",
    "opencv-mosse": "#b5b5b5",
    "opencv-medianflow": "#bcbd22",
    "opencv-nanotrack": "#222222",
    "opencv-vittrack": "#6b7b8c",
}
LABELS = {
    "auc": "AUC",
    "precision": "precision at 20 px",
    "mean_iou": "mean IoU",
    "lost": "lost share",
    "accuracy": "VOT accuracy",
    "failures": "failures a run",
    "eao": "EAO",
    "tagged_iou": "mean IoU in tagged frames",
}
OTHER_HUES = 24


def colour(tracker: str) -> str:
    """Any other name gets a colour from the name alone, so that it is the same on every page."""
    code = zlib.crc32(tracker.encode())
    hues = sns.husl_palette(OTHER_HUES, s=0.75, l=(0.45, 0.6, 0.72)[code // OTHER_HUES % 3])
    return COLOURS.get(tracker) or hues.as_hex()[code % OTHER_HUES]


def apply_style() -> None:
    settings = {
        "figure.constrained_layout.use": True,
        "figure.figsize": (PANEL, 3.6),
        "savefig.dpi": 150,
        "font.sans-serif": ["DejaVu Sans"],  # It comes with matplotlib, so every machine has it.
        "pdf.fonttype": 42,  # TrueType; publishers refuse Type 3
        "svg.fonttype": "path",
        "svg.hashsalt": "touchline",  # Ids are otherwise random.
        "grid.color": "#e6e6e6",
        "text.parse_math": False,  # a name with $ in it stays text
    }
    sns.set_theme(context="paper", style="whitegrid", font_scale=1.15, rc=settings)
