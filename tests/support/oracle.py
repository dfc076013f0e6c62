"""HOG and KCF stated plainly in float64 NumPy, to check the compiled versions against."""

import numpy as np


def hog(patch, cell=4):
    image = np.pad(np.atleast_3d(patch).astype(float), ((1, 1), (1, 1), (0, 0)), mode="edge")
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
    unsigned = signed[..., :9] + signed[..., 9:]
    energy = np.pad((unsigned**2).sum(axis=2), 1, mode="edge")
    gain = 1 / np.sqrt(energy[:-1, :-1] + energy[1:, :-1] + energy[:-1, 1:] + energy[1:, 1:] + 1)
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
