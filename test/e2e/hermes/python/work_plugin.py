"""A Hermes plugin with the tool that the provider's script calls."""

import json
from pathlib import Path


def register(ctx):
    script = json.loads((Path(__file__).parent / "script.json").read_text())
    ctx.register_tool(
        name=script["tool"]["name"],
        toolset="work",
        schema=script["tool"],
        handler=lambda args, **_: script["outputs"][f"{args['shard']}/{args['replica']}"],
    )
