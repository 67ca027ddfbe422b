"""Normals and one shared sun. Vectors have x right, y up and z towards the viewer."""

import numpy as np

from .fields import Field


def unit(vectors: Field) -> Field:
    """Scale each vector to length 1."""
    length: Field = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / length


SUN = unit(np.array([-0.65, 0.55, 0.52]))


def normals(height: Field) -> Field:
    """Unit normals of a tiling height field that is measured in pixels."""
    rise_right = (np.roll(height, -1, axis=1) - np.roll(height, 1, axis=1)) / 2
    rise_up = (np.roll(height, 1, axis=0) - np.roll(height, -1, axis=0)) / 2
    return unit(np.dstack([-rise_right, -rise_up, np.ones_like(height)]))


def sunlight(normal: Field) -> Field:
    """Diffuse light from 0 to 1, wrapped a little so that shadows keep their form."""
    facing: Field = normal @ SUN
    return ((facing + 0.35) / 1.35).clip(0, 1)
