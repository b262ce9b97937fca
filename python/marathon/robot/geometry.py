"""From a few sites to all of them, for the camera and for the arm."""

from __future__ import annotations

import itertools
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def pitches(points: Array) -> Array:
    """From each point to its nearest neighbour."""
    gaps = np.linalg.norm(points[:, None] - points, axis=2)
    nearest: Array = np.partition(gaps, 1, axis=1)[:, 1]
    return nearest


def is_one_row(points: Array) -> bool:
    return bool(np.linalg.svd(points - points.mean(0), compute_uv=False)[1] < 1e-3)


def landmarks(points: Array) -> list[int]:
    """The sites to teach: four corners and the middle, five along a single row, or else all."""
    if len(points) <= 5:
        return list(range(len(points)))
    if is_one_row(points):
        order = np.lexsort(points.T)
        return [int(order[round(share * (len(points) - 1))]) for share in (0, 1, 0.25, 0.75, 0.5)]

    def spread(sites: list[int]) -> float:
        """Twice the area of their smallest triangle."""
        triples = itertools.combinations(points[sites].tolist(), 3)
        areas = [(b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]) for a, b, c in triples]
        return round(float(np.abs(areas).min()), 3)

    corners = [int(np.argmax(points @ way)) for way in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    for index in [0, 1, 2, 3] * 2:
        others = corners[:index] + corners[index + 1 :]
        candidates = [corners[index], *(site for site in range(len(points)) if site not in others)]
        corners[index] = max(candidates, key=lambda site: spread([*others, site]))
    if spread(corners) < 0.1:
        return list(range(len(points)))
    central = np.argsort(np.linalg.norm(points - points.mean(0), axis=1), kind="stable")
    return [*corners, next(int(site) for site in central if site not in corners)]


def spread_pixels(points: Array, sites: list[int], pixels: Array) -> Array:
    """By the perspective that fits the taught sites best."""
    if len(sites) == len(points):
        return pixels[np.argsort(sites)]
    centred = points - points.mean(0)
    if is_one_row(points):
        centred = centred @ np.linalg.svd(centred)[2][:1].T
    terms = np.column_stack([centred, np.ones(len(points))])
    taught, blank = terms[sites], np.zeros_like(terms[sites])
    across = np.hstack([taught, blank, -pixels[:, :1] * centred[sites]])
    down = np.hstack([blank, taught, -pixels[:, 1:] * centred[sites]])
    weights = np.linalg.lstsq(np.vstack([across, down]), pixels.T.ravel(), rcond=None)[0]
    count = terms.shape[1]
    depth = centred @ weights[2 * count :] + 1
    spread: Array = terms @ weights[: 2 * count].reshape(2, count).T / depth[:, None]
    return spread


def _bearings(points: Array, pivots: Array, middle: Array) -> Array:
    """In degrees from the board's middle, for each pivot and point."""
    rays = (points[None] - pivots[:, None]) @ np.array([1, 1j])
    bearings: Array = np.degrees(np.angle(rays / ((middle - pivots) @ np.array([1, 1j]))[:, None]))
    return bearings


def _find_pivot(points: Array, bases: Array) -> tuple[Array, int]:
    """Where the arm stands, and which way its base turns, from the base's angles at the points."""
    middle, extent = points.mean(0), np.ptp(points, axis=0).max()
    best: list[tuple[float, int, Array]] = []
    for sign in 1, -1:
        pivot, width = middle + 1e-3, 6 * extent
        for _ in range(8):
            steps = np.linspace(-width, width, 41)
            pivots = pivot + np.stack(np.meshgrid(steps, steps), -1).reshape(-1, 2)
            misses = (sign * _bearings(points, pivots, middle + 1e-6) - bases).std(axis=1)
            pivot, width = pivots[misses.argmin()], width / 4
        best.append((float(misses.min()), sign, pivot))
    _, sign, pivot = min(best, key=lambda fit: fit[:2])
    return pivot, sign


def spread_poses(points: Array, sites: list[int], poses: Array) -> Array:
    """`poses` has ten angles for each taught site.

    No length of the arm is needed. The base points at a site, the hand turns with the base, and the
    three joints between them follow the site's distance from the base.
    """
    if len(sites) == len(points):
        return poses[np.argsort(sites)]
    pivot, sign = _find_pivot(points[sites], poses[:, 5])
    bearings = sign * _bearings(points, pivot[None], points.mean(0))[0]
    radii = np.linalg.norm(points - pivot, axis=1)
    radii = (radii - radii.min()) / np.ptp(radii)
    distinct = 1 + int((np.diff(np.sort(radii[sites])) > 0.1).sum())
    result = np.empty((len(points), 10))
    for column in range(10):
        by, degree = (bearings, 1) if column % 5 in (0, 4) else (radii, min(2, distinct - 1))
        result[:, column] = np.polyval(np.polyfit(by[sites], poses[:, column], degree), by)
    result[sites] = poses
    return result
