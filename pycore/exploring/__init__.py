"""Other ways to run a cell: many times over, or a step at a time. This loads on first use."""

from pycore.exploring import histograms, repeating, stepping
from pycore.running.cell import Runner
from pycore.running.protocol import Request

__all__ = ["explore"]


def explore(runner: Runner, request: Request) -> None:
    """Do as the request's tool says."""
    tool = request["tool"]
    if tool["name"] == "repeat":
        repeating.repeat(runner, request)
    elif tool["name"] == "step":
        stepping.record(runner, request, tool.get("until"))
    else:
        figure, words = histograms.summarise(tool["results"])
        runner.host.emit({"type": "figure", "spec": figure.spec()})
        runner.host.emit({"type": "note", "text": words})
