"""A typed function is a tool: its signature gives the arguments, and its docstring the description."""

from typing import Literal


def shipping_cost(weight_kg: float, speed: Literal["standard", "express"] = "standard") -> float:
    """The price in dollars of shipping a parcel."""
    base, per_kg = (15, 2.5) if speed == "express" else (5, 1)
    return round(base + per_kg * weight_kg, 2)
