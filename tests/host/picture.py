#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""Read an SVG of "drmtelem plot" as a person would, by its axes, and print it as JSON.

{"texts": [...], "panels": {HEADING: [SHAPE...]}}, where a shape has "colour", "kind" (line,
dashed or area), "x", "y" and "points". "x" and "y" are its lowest and highest values. In a
panel without numbers, y runs from 0 to 1.
"""

import json
import re
import sys
import xml.etree.ElementTree as tree
from typing import Callable, Iterator, NamedTuple

NUMBER = r"-?[0-9.]+"
FRAME = "777777"
Points = list[tuple[float, float]]


class Text(NamedTuple):
    text: str
    x: float
    y: float
    anchor: str
    bold: bool


class Shape(NamedTuple):
    kind: str
    colour: str
    points: Points


def points_of(text: str) -> Points:
    return [(float(x), float(y)) for x, y in re.findall(f"({NUMBER}),({NUMBER})", text)]


def colour_of(text: str) -> str:
    return "".join(f"{int(part):02x}" for part in re.findall("[0-9]+", text))


def texts_of(root: tree.Element) -> Iterator[Text]:
    for group in root.iter():
        for text in group.findall("{*}text"):
            x, y = points_of(group.attrib["transform"])[0]
            yield Text("".join(text.itertext()), x, y, group.attrib["text-anchor"],
                       group.get("font-weight") == "bold")


def shapes_of(root: tree.Element) -> Iterator[Shape]:
    for area in root.findall(".//{*}polygon"):
        yield Shape("area", colour_of(area.get("fill", "")), points_of(area.attrib["points"]))
    for path in root.findall(".//{*}path"):
        kind = path.get("class") or ("dashed" if path.get("stroke-dasharray") else "line")
        for part in path.attrib["d"].split("M"):
            if len(points_of(part)) > 1:
                yield Shape(kind, colour_of(path.get("stroke", "")), points_of(part))


def axis(ticks: Points) -> Callable[[float], float]:
    """From pixels to values, given some (pixel, value)."""
    (first, low), (last, high) = min(ticks), max(ticks)
    return lambda pixel: low + (pixel - first) * (high - low) / (last - first)


def main() -> None:
    root = tree.parse(sys.argv[1]).getroot()
    texts = [text for text in texts_of(root) if text.text]
    shapes = list(shapes_of(root))
    numbers = [text for text in texts if re.fullmatch(NUMBER, text.text)]
    time = axis([(text.x, float(text.text)) for text in numbers if text.anchor == "middle"])
    panels = {}

    for frame in {tuple(s.points) for s in shapes if s.colour == FRAME and s.kind == "line"
                  and len(s.points) == 5}:
        (left, top), (right, bottom) = min(frame), max(frame)
        inside = [s for s in shapes if all(left <= x <= right and top <= y <= bottom
                                           for x, y in s.points) and tuple(s.points) != frame]
        grid = [s.points[0][1] for s in inside
                if s.kind == "gridline" and s.points[0][1] == s.points[1][1]]
        ticks = [(min(grid, key=lambda y: abs(y - text.y)), float(text.text))
                 for text in numbers if text.anchor == "end" and top <= text.y <= bottom + 5]
        value = axis(ticks or [(bottom, 0), (top, 1)])
        heading = max((text for text in texts if text.bold and text.y < top), key=lambda t: t.y)
        drawn = []
        for shape in inside:
            xs = [round(time(x), 3) for x, _ in shape.points]
            ys = [round(value(y), 0 if ticks and value(top) > 20 else 2) for _, y in shape.points]
            if shape.kind != "gridline":
                drawn.append({"kind": shape.kind, "colour": shape.colour, "x": [min(xs), max(xs)],
                              "y": [min(ys), max(ys)], "points": list(zip(xs, ys))})
        panels[heading.text] = drawn
    print(json.dumps({"texts": [text.text for text in texts], "panels": panels}))


main()
