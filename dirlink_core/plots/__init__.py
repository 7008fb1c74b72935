"""The book's figures.

Each function draws on ``ax``, or on a new figure, and returns the Axes. Save one with
``ax.figure.savefig("name.pdf")``; ``.svg`` and ``.png`` work too.
"""

from .charts import curves, evaluation
from .drawings import adjacency, network
from .evidence import explanation
from .looks import BLUE, GREY, ORANGE, PALE, RED, TEAL, style, use_style

__all__ = [
    "BLUE",
    "GREY",
    "ORANGE",
    "PALE",
    "RED",
    "TEAL",
    "adjacency",
    "curves",
    "evaluation",
    "explanation",
    "network",
    "style",
    "use_style",
]
