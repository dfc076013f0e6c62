"""Small folders in the layouts in which benchmarks are downloaded."""

import cv2
import numpy as np

SIZE = (64, 48)


def write(path, rows, separator=","):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(separator.join(map(str, np.atleast_1d(row))) + "\n" for row in rows))


def images(folder, pattern, numbers):
    """Each is as bright as its number, up to 255."""
    folder.mkdir(parents=True, exist_ok=True)
    for number in numbers:
        cv2.imwrite(str(folder / (pattern % number)), np.full((*SIZE[::-1], 3), number % 256, np.uint8))


def lasot(root, name, boxes, occluded=(), outside=()):
    folder = root / name.rpartition("-")[0] / name
    write(folder / "groundtruth.txt", boxes)
    for file, rows in (("full_occlusion.txt", occluded), ("out_of_view.txt", outside)):
        write(folder / file, [[int(row in rows) for row in range(len(boxes))]])
    images(folder / "img", "%08d.jpg", range(1, len(boxes) + 1))


def got10k(root, name, boxes, covered=()):
    folder = root / name.split("_")[1].lower() / name
    is_test = "Test" in name
    write(folder / "groundtruth.txt", boxes[:1] if is_test else boxes)
    images(folder, "%08d.jpg", range(1, len(boxes) + 1))
    with (folder.parent / "list.txt").open("a") as names:
        names.write(f"{name}\n")
    if not is_test:
        write(folder / "cover.label", [8 * (row not in covered) for row in range(len(boxes))])
        for flags in ("absence.label", "cut_by_image.label"):
            write(folder / flags, [0] * len(boxes))
        (folder / "meta_info.ini").write_text(f"[METAINFO]\nobject_class: cat\nresolution: {SIZE}\n")


def trackingnet(root, split, name, boxes):
    write(root / split / "anno" / f"{name}.txt", boxes[:1] if split == "TEST" else boxes)
    images(root / split / "frames" / name, "%d.jpg", range(len(boxes)))


def nfs(root, name, boxes):
    """`boxes` are at 240 frames/s, as are the labels of both versions."""
    rows = [[0, x, y, x + w, y + h, frame, 0, 0, 1, '"cat"'] for frame, (x, y, w, h) in enumerate(boxes)]
    for rate, count in (("240", len(boxes)), ("30", len(boxes[::8]))):
        write(root / name / rate / f"{name}.txt", rows, " ")
        images(root / name / rate / name, "%05d.jpg", range(1, count + 1))
