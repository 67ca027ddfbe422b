"""Arithmetic on fields: arrays with one number, colour or vector for each pixel."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor

Field: TypeAlias = NDArray[np.floating[Any]]
Point: TypeAlias = tuple[float, float]
Pictures: TypeAlias = Iterator[tuple[str, Image.Image]]


def grid(width: int, height: int) -> tuple[Field, Field]:
    """The x and y of each pixel's centre, from 0 to 1, with y growing downwards."""
    rows, columns = np.indices((height, width), dtype=np.float32)
    return (columns + 0.5) / width, (rows + 0.5) / height


def smoothstep(start: float, end: float, value: Field) -> Field:
    """Ease from 0 at `start` to 1 at `end`. Either may be the larger."""
    progress: Field = np.clip((value - start) / (end - start), 0, 1)
    return progress * progress * (3 - 2 * progress)


def bell(distance: Field, width: float) -> Field:
    """A Gaussian that is 1 at distance 0."""
    falloff: Field = np.exp(-((distance / width) ** 2))
    return falloff


def rgb(colour: str | Field) -> Field:
    """Turn "#rrggbb" into three numbers from 0 to 1. A field passes through."""
    if isinstance(colour, str):
        return np.array(ImageColor.getrgb(colour), dtype=np.float32) / 255
    return colour


def tint(amount: Field, colour: str | Field) -> Field:
    """A colour scaled by a number at each pixel."""
    return amount[..., None] * rgb(colour)


def mix(under: str | Field, over: str | Field, amount: Field) -> Field:
    """Blend two colours by a number at each pixel."""
    return tint(1 - amount, under) + tint(amount, over)


def ramp(value: Field, *colours: str) -> Field:
    """Look values up in a gradient whose colours are evenly spaced from 0 to 1."""
    stops = np.linspace(0, 1, len(colours))
    channels = np.array([rgb(colour) for colour in colours]).T
    looked_up = [np.interp(value, stops, channel) for channel in channels]
    return np.stack(looked_up, axis=-1).astype(np.float32)


def blur(field: Field, sigma: float) -> Field:
    """A Gaussian blur that wraps at the edges, so that tiles stay seamless."""
    height, width = field.shape
    frequency = np.hypot(np.fft.fftfreq(height)[:, None], np.fft.rfftfreq(width))
    response = bell(frequency, 1 / (np.sqrt(2) * np.pi * sigma))
    return np.fft.irfft2(np.fft.rfft2(field) * response, (height, width))


def to_image(field: Field, alpha: Field | None = None) -> Image.Image:
    """Round a grey or colour field to eight bits, with straight alpha if given."""
    if alpha is not None:
        visible = alpha >= 0.5 / 255
        field = np.dstack([field * visible[..., None], alpha])
    return Image.fromarray(np.rint(np.clip(field, 0, 1) * 255).astype(np.uint8))
