#!/usr/bin/env python3
"""Draws public/wallpapers from fixed seeds. It needs numpy and Pillow."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

WIDTH, HEIGHT = 2560, 1600
X = np.linspace(0, 1, WIDTH, dtype=np.float32)[None, :]
Y = np.linspace(0, 1, HEIGHT, dtype=np.float32)[:, None]
OUTPUT = Path(__file__).resolve().parents[2] / "public" / "wallpapers"

Field = np.ndarray


def rgb(colour: str) -> Field:
    return np.array(list(bytes.fromhex(colour)), dtype=np.float32) / 255


def ramp(at: Field | float, *stops: tuple[float, str]) -> Field:
    """A colour for each value of `at`, between the stops."""
    places, colours = [place for place, _ in stops], np.array([rgb(colour) for _, colour in stops])
    return np.stack([np.interp(at, places, colours[:, part]) for part in range(3)], axis=-1).astype(np.float32)


def over(image: Field, colour: Field, alpha: Field) -> Field:
    return image + (colour - image) * np.clip(alpha, 0, 1)[..., None]


def light(image: Field, colour: Field, amount: Field) -> Field:
    return 1 - (1 - image) * (1 - colour * np.clip(amount, 0, 1)[..., None])


def glow(x: float, y: float, width: float, height: float) -> Field:
    return np.exp(-(((X - x) / width) ** 2) - ((Y - y) / height) ** 2)


def below(edge: Field) -> Field:
    return np.clip((Y - edge) * HEIGHT / 1.5 + 0.5, 0, 1)


def wave(seed: int, cycles: float, octaves: int = 1, at: Field = X, jagged: bool = False) -> Field:
    """Noise along one axis, within about -1 and 1."""
    random, total = np.random.default_rng(seed), 0
    for octave in range(octaves):
        position = (at + 2) * cycles * 2.07**octave
        knots = random.uniform(-1, 1, int(position.max()) + 3)
        index, part = position.astype(int), position % 1
        part = part if jagged else part * part * (3 - 2 * part)
        total = total + (knots[index] * (1 - part) + knots[index + 1] * part) * 0.47**octave
    return total.astype(np.float32)


def cloud(seed: int, across: int, down: int) -> Field:
    """Noise over the whole picture, within about 0 and 1."""
    random, total = np.random.default_rng(seed), 0
    for octave in range(4):
        knots = Image.fromarray(random.random((down << octave, across << octave), dtype=np.float32))
        total = total + np.asarray(knots.resize((WIDTH, HEIGHT), Image.Resampling.BICUBIC)) * 0.533 * 0.5**octave
    return total


def sky(*stops: tuple[float, str]) -> Field:
    return np.broadcast_to(ramp(Y, *stops), (HEIGHT, WIDTH, 3)).copy()


def starry(image: Field, seed: int, fade_at: float) -> Field:
    random, canvas = np.random.default_rng(seed), Image.new("L", (WIDTH * 2, HEIGHT * 2))
    pen = ImageDraw.Draw(canvas)
    for x, y, size in random.random((1400, 3)):
        radius, x, y = 1.2 + 3 * size**9, x * WIDTH * 2, y * HEIGHT * 2
        pen.ellipse((x - radius, y - radius, x + radius, y + radius), fill=int(70 + 185 * size**3))
    return light(image, rgb("e8eeff"), np.asarray(canvas.reduce(2)) / 255 * np.clip(1.2 - Y / fade_at, 0, 1))


def valley(image: Field, far: str, near: str, haze: str, rim: str, source: float) -> Field:
    """Six ridges above a lake. Day and night share them, so a change of theme is a dusk."""
    shore = 0.8
    for layer in range(6):
        depth = layer / 5
        sides = np.abs(X - 0.52 - 0.06 * np.sin(layer * 2.4)) * 2
        crest = (
            0.55
            + 0.27 * depth
            - (0.07 + 0.2 * depth) * sides**1.4
            + wave(20 + layer, 4.5, 7, jagged=True) * (0.06 - 0.035 * depth)
        )
        slope = over(ramp(depth, (0, far), (1, near)), rgb(haze), np.clip((Y - crest) / 0.24, 0, 1) ** 1.3 * (0.8 - 0.62 * depth))
        lit = np.exp(-np.abs(Y - crest) * 90) * glow(source, 0.5, 0.45, 1) * 0.26
        image = over(image, light(slope, rgb(rim), lit), below(crest))
    ripple = (cloud(3, 5, 110) - 0.5) * np.clip(Y - shore, 0, 1) * 0.11
    rows = np.clip((shore - (Y - shore) * 2.1 + ripple) * HEIGHT, 0, HEIGHT - 1).astype(int)
    mirrored = Image.fromarray((np.clip(image[rows, np.arange(WIDTH)[None, :]], 0, 1) * 255).astype(np.uint8))
    lake = np.asarray(mirrored.filter(ImageFilter.GaussianBlur((14, 2)))) / np.float32(255)
    image = over(image, over(lake, rgb(near), 0.14 + (Y - shore) * 1.7 + X * 0), below(X * 0 + shore))
    return light(image, rgb(haze), glow(0.5, shore, 0.6, 0.018) * cloud(9, 6, 30) * 0.5)


def day() -> Field:
    image = sky((0, "4a8fe3"), (0.25, "8fc0f2"), (0.44, "d6e6f7"), (0.58, "ffe6cc"))
    image = light(image, rgb("ffffff"), np.clip(cloud(4, 4, 12) - 0.52, 0, 1) * 2.2 * glow(0.5, 0.22, 2, 0.17))
    image = light(image, rgb("ffd9a3"), glow(0.68, 0.52, 0.3, 0.2) * 0.9)
    return valley(image, "a9c0e4", "1f4a73", "e9e6ee", "ffe9c9", 0.68)


def night() -> Field:
    image = starry(sky((0, "060a24"), (0.25, "17215a"), (0.45, "443b8c"), (0.6, "b96f9e")), 5, 0.55)
    image = light(
        image, rgb("6f6bd8"), np.clip(cloud(6, 5, 4) - 0.35, 0, 1) * np.exp(-(((Y - 0.5 + X * 0.55) / 0.14) ** 2)) * 0.55
    )
    image = light(image, rgb("ff9d7a"), glow(0.68, 0.58, 0.3, 0.14) * 0.75)
    return valley(image, "4b4490", "080c26", "6d5aa8", "c9b6ff", 0.68)


def aurora() -> Field:
    image = starry(sky((0, "030816"), (0.6, "06202f"), (0.9, "0c3f4a")), 7, 1.1)
    for seed, foot, lean, strength in ((1, 0.36, 0.2, 0.5), (2, 0.53, -0.3, 0.95), (3, 0.68, 0.08, 0.4)):
        fanned = X + (X - 0.5) * (0.6 - Y) * 0.25
        height = foot + lean * (fanned - 0.5) + wave(seed, 3.2, 2, fanned) * 0.085 - Y
        rays = 0.72 + wave(seed + 10, 26, 4, fanned) * 0.2
        curtain = np.where(height > 0, np.exp(-np.abs(height) / (0.2 * rays**2)), np.exp(-((height / 0.022) ** 2)))
        colour = ramp(height, (0, "5dffb8"), (0.09, "2be0c0"), (0.2, "2b96e0"), (0.36, "a65cff"))
        spread = np.clip(0.75 + wave(seed + 30, 2.4, 1, fanned) * 0.5, 0, 1)
        image = light(image, colour, (curtain * rays + np.exp(-((height / 0.2) ** 2)) * 0.16) * spread * strength)
    for layer, colour in enumerate(("123844", "0a222e", "030d16")):
        crest = 0.79 + layer * 0.06 + wave(40 + layer, 6, 7, jagged=True) * 0.05
        image = over(image, over(rgb(colour), rgb("14505a"), (Y - crest) * (2.2 - layer)), below(crest))
    return image


def dunes() -> Field:
    image = light(sky((0, "8a7fc0"), (0.2, "e5a6ae"), (0.42, "ffd9b0")), rgb("fff0c8"), glow(0.2, 0.38, 0.25, 0.17))
    for layer, peak in enumerate((0.72, 0.25, 0.83, 0.42, 0.12, 0.68)):
        depth = layer / 5
        rise, base = 0.05 + 0.13 * depth, 0.43 + 0.5 * depth**1.35
        crest = base - rise * np.exp(-np.hypot(X - peak, 0.012) / (0.14 + 0.16 * depth)) + wave(60 + layer, 2.2) * 0.014
        down = np.clip(Y - (base - rise), 0, 1)
        spine = peak + np.sin(down * (30 - 17 * depth)) * (0.03 + 0.06 * depth) - down * 0.25
        lit = ramp((Y - crest) * 3 + np.abs(X - peak) * 0.5, (0, "fbcd94"), (0.5, "e89a58"), (1, "c9703f"))
        lit *= (1 + np.sin((Y + X * 0.22 + cloud(layer, 6, 6) * 0.05) * 620) * 0.018 * depth**3)[..., None]
        shade = ramp((X - spine) * 1.5 + (Y - crest), (0, "5e3050"), (0.45, "94504c"), (1, "d98650"))
        sand = over(lit, shade, (X - spine) * WIDTH / 2)
        image = over(image, over(sand, rgb("f6c3a8"), X * 0 + 0.62 * (1 - depth) ** 2), below(crest))
    return image


def waves() -> Field:
    image = light(sky((0, "0a1040"), (1, "1b1560")), rgb("2f55ff"), glow(0.12, 0.1, 0.5, 0.5) * 0.45)
    colours = ("2b5bff", "3d8bff", "6d6bff", "9a62ff", "e070e0", "ff8fb8", "ffb59a")
    for layer in range(6):
        edge = 0.42 + layer * 0.155 - X * 0.52 + np.sin(X * (5.2 + layer * 0.25) + layer * 0.75) * (0.1 - layer * 0.006)
        inside = Y - edge
        image = over(image, rgb("07082a"), np.exp(-np.abs(inside) / 0.06) * (1 - below(edge)) * 0.42)
        glass = ramp(X + inside * 0.5, (0, colours[layer]), (1, colours[layer + 1]))
        image = over(image, over(glass, rgb("1a1466"), inside * 1.9), below(edge) * (0.4 + 0.5 * np.exp(-np.abs(inside) / 0.13)))
        shine = np.exp(-((inside * HEIGHT / 1.6) ** 2)) * 0.8 + np.exp(-np.abs(inside) / 0.02) * below(edge) * 0.3
        image = light(image, rgb("ffffff"), shine * glow(0.25 + layer * 0.11, 0.5, 0.3, 9))
    return image


def conifers(seed: int, ground: Field, size: float) -> Field:
    random, canvas = np.random.default_rng(seed), Image.new("L", (WIDTH * 2, HEIGHT * 2))
    pen = ImageDraw.Draw(canvas)
    for x in random.uniform(0, WIDTH, int(17 / size)):
        height, lean = size * HEIGHT * 2 * random.uniform(0.5, 1.15), random.normal(0, 0.015)
        top = ground[0, int(x)] * HEIGHT * 2 - height * 0.85
        for tier in np.linspace(0.02, 1, 46):
            middle, y = x * 2 + lean * height * (1 - tier), top + tier * height
            for side in (-1, 1):
                reach = side * height * (0.004 + 0.19 * tier) * random.uniform(0.45, 1.1)
                pen.polygon(
                    [
                        (middle, y - height * 0.045),
                        (middle + reach, y + abs(reach) * random.uniform(0.2, 0.5)),
                        (middle, y + height * 0.02),
                    ],
                    fill=255,
                )
    return np.maximum(np.asarray(canvas.reduce(2)) / np.float32(255), below(ground))


def forest() -> Field:
    image = light(sky((0, "b4cbcb"), (0.4, "e8ede0")), rgb("fff3d0"), glow(0.72, 0.12, 0.3, 0.3) * 0.8)
    for layer in range(6):
        depth = layer / 5
        ground = 0.38 + 0.68 * depth**1.25 + wave(80 + layer, 2, 2) * 0.055
        colour = ramp(depth, (0, "b5cac6"), (0.45, "5f8884"), (0.8, "234847"), (1, "0c2324"))
        image = over(image, colour, conifers(layer, ground, 0.05 + 0.24 * depth**1.7))
        fog = np.clip((Y - ground + 0.07 + 0.06 * depth) / 0.17, 0, 1) * (0.3 + cloud(90 + layer, 3, 7))
        image = over(image, ramp(depth, (0, "e0e9e0"), (1, "7fa5a0")), fog * (1 - depth**3) * 0.95)
    angle = np.arctan2(Y + 0.25, (X - 0.85) * 1.6)
    return light(image, rgb("fff3d0"), np.clip(wave(99, 7, 2, angle), 0, 1) * glow(0.65, 0.3, 0.4, 0.45) * 0.2)


def main(names: Sequence[str]) -> None:
    scenes: list[Callable[[], Field]] = [day, night, aurora, dunes, waves, forest]
    for scene in (scene for scene in scenes if not names or scene.__name__ in names):
        # A little grain keeps the gradients from banding.
        grain = np.random.default_rng(1).normal(0, 0.005, (HEIGHT, WIDTH, 1))
        picture = Image.fromarray((np.clip(scene() + grain, 0, 1) * 255).astype(np.uint8))
        picture.save(OUTPUT / f"{scene.__name__}.webp", quality=92, method=6)
        picture.resize((320, 200), Image.Resampling.LANCZOS).save(OUTPUT / f"{scene.__name__}-thumb.webp", quality=85)


if __name__ == "__main__":
    main(sys.argv[1:])
