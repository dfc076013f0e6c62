"""HOG and KCF stated plainly in float64 NumPy, to check the compiled versions against."""

import numpy as np


def hog(patch, cell=4, dollar=False):
    """With `dollar`, in the conventions and units of Piotr Dollár's toolbox."""
    image = np.atleast_3d(patch).astype(float)
    if dollar:
        dy, dx = (
            d[: len(d) // cell * cell, : d.shape[1] // cell * cell] for d in np.gradient(image, axis=(0, 1))
        )
    else:
        image = np.pad(image, ((1, 1), (1, 1), (0, 0)), mode="edge")
        dx, dy = image[1:-1, 2:] - image[1:-1, :-2], image[2:, 1:-1] - image[:-2, 1:-1]
    strongest = (dx**2 + dy**2).argmax(axis=2)[..., None]
    dx, dy = (np.take_along_axis(d, strongest, 2)[..., 0] for d in (dx, dy))
    direction = np.floor(np.degrees(np.arctan2(dy, dx)).round(9) / 20 + 0.5) % 18
    votes = np.hypot(dx, dy)[..., None] * (direction[..., None] == np.arange(18))

    def tent(pixels):
        return np.maximum(
            1 - abs((np.arange(pixels) + 0.5) / cell - 0.5 - np.arange(pixels // cell)[:, None]), 0
        )

    signed = np.einsum("ry,cx,yxd->rcd", tent(len(dx)), tent(dx.shape[1]), votes, optimize=True)
    if dollar:
        signed /= 255 * cell**2
        signed[[0, -1]] *= 8 / 7
        signed[:, [0, -1]] *= 8 / 7
    unsigned = signed[..., :9] + signed[..., 9:]
    energy = np.pad((unsigned**2).sum(axis=2), 0 if dollar else 1, mode="edge")
    blocks = energy[:-1, :-1] + energy[1:, :-1] + energy[:-1, 1:] + energy[1:, 1:]
    gain = 1 / np.sqrt(np.pad(blocks, 1, mode="edge") + 1e-4 / (4 * cell**4) if dollar else blocks + 1)
    gains = np.stack([gain[:-1, :-1], gain[:-1, 1:], gain[1:, :-1], gain[1:, 1:]], axis=2)[..., None]
    signed, unsigned = (np.minimum(h[:, :, None] * gains, 0.2) for h in (signed, unsigned))
    return np.concatenate([signed.sum(2) / 2, unsigned.sum(2) / 2, signed.sum(3) * 0.2357], axis=2)


def gaussian_kernel(z, x, sigma):
    """By its definition: one distance for each cyclic shift."""
    rows, cols, _ = x.shape
    distances = [[((np.roll(z, (-r, -c), (0, 1)) - x) ** 2).sum() for c in range(cols)] for r in range(rows)]
    return np.exp(-np.array(distances) / (sigma**2 * x.size))


def kcf_response(samples, z, label, sigma, regularisation, rate):
    template = alpha = 0
    for index, x in enumerate(samples):
        share = rate if index else 1
        solution = np.fft.fft2(label) / (np.fft.fft2(gaussian_kernel(x, x, sigma)) + regularisation)
        template, alpha = (1 - share) * template + share * x, (1 - share) * alpha + share * solution
    return np.fft.ifft2(alpha * np.fft.fft2(gaussian_kernel(z, template, sigma))).real


def halved(image):
    """Antialiased bicubic interpolation to ⌈side / 2⌉: down, then across, rounding after each."""
    for _ in range(2):
        sources = np.arange(-3, len(image) + 5)
        d = abs(2 * np.arange((len(image) + 1) // 2)[:, None] + 0.5 - sources) / 2
        cubic = np.where(d < 1, (1.5 * d - 2.5) * d**2 + 1, (((2.5 - 0.5 * d) * d - 4) * d + 2) * (d < 2))
        sums = np.tensordot(cubic / 2, image[np.pad(np.arange(len(image)), (3, 5), "symmetric")], 1)
        image = np.floor(sums + 0.5).clip(0, 255).swapaxes(0, 1)
    return image


def kcf_track(greys, box):
    """The authors' tracker at its defaults: each frame's box and peak. Inside, pixels count from 1."""
    first_size = np.array(box[:1:-1], float)
    place, size = np.array(box[1::-1]) + 1 + first_size // 2, first_size
    reduction = 2 if size.prod() >= 100**2 else 1
    if reduction == 2:
        greys, place, size = [halved(grey) for grey in greys], place // 2, size // 2
    window = (2.5 * size).astype(int)
    cells = window // 4
    y, x = (np.roll(np.arange(1, n + 1) - n // 2, 1 - n // 2) for n in cells)
    label = np.fft.fft2(np.exp(-0.5 * (y[:, None] ** 2 + x**2) / (size.prod() * (0.1 / 4) ** 2)))
    hann = np.outer(*map(np.hanning, cells))[..., None]

    def features(grey):
        for axis, n in enumerate(window):
            grey = grey.take(int(place[axis] // 1) + np.arange(n) - n // 2, axis, mode="clip")
        return hog(grey, dollar=True) * hann

    def model(grey):
        sample = features(grey)
        return sample, label / (np.fft.fft2(gaussian_kernel(sample, sample, 0.5)) + 1e-4)

    (template, alpha), boxes, peaks = model(greys[0]), [], []
    for grey in greys[1:]:
        response = np.fft.ifft2(alpha * np.fft.fft2(gaussian_kernel(features(grey), template, 0.5))).real
        index = np.add(np.unravel_index(response.T.argmax(), cells, order="F"), 1)
        place = place + 4 * (index - cells * (index > cells / 2) - 1)
        template, alpha = (
            0.98 * old + 0.02 * new for old, new in zip((template, alpha), model(grey), strict=True)
        )
        boxes.append([*(reduction * place - first_size / 2 - 1)[::-1], *box[2:]])
        peaks.append(response.max())
    return np.array(boxes), np.array(peaks)
