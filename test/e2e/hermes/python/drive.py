"""Drives real Hermes agents as its gateway does, by commands on standard input: one JSON list a line."""

import json
import sys

replies, sys.stdout = sys.stdout, sys.stderr

from hermes_state import SessionDB
from run_agent import AIAgent

database = SessionDB()
agent = None


def start(session_id, options):
    """A new agent, as a gateway makes one for a message. Returns the names of its tools."""
    global agent
    agent = AIAgent(
        api_key="none",
        provider="custom",
        model="scripted",
        session_id=session_id,
        session_db=database,
        enabled_toolsets=["work", "session_search", "context_engine"],
        max_iterations=300,
        tool_delay=0,
        quiet_mode=True,
        skip_memory=True,
        skip_context_files=True,
        **options,
    )
    return [tool["function"]["name"] for tool in agent.tools]


def history():
    return database.get_messages_as_conversation(agent.session_id)


def say(text):
    shown = []
    result = agent.run_conversation(
        text, conversation_history=history(), persist_user_message=text, stream_callback=shown.append
    )
    return {"answer": result["final_response"], "messages": result["messages"], "shown": "".join(filter(None, shown))}


def compress(focus):
    """What /compress does."""
    before = history()
    after, _ = agent._compress_context(before, "", focus_topic=focus, force=True)
    return {"before": before, "after": after, "error": agent.context_compressor._last_summary_error}


def tool(name, args):
    return json.loads(agent.context_compressor.handle_tool_call(name, args))


def child_pid():
    return sys.modules["hermes_plugins.tidemark.child"]._process.popen.pid


for line in sys.stdin:
    name, *args = json.loads(line)
    print(json.dumps(globals()[name](*args), default=str), file=replies, flush=True)
