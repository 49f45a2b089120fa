"""The context engine. Hermes makes a deep copy of it for each agent."""

import json
import logging
import threading
import weakref

from agent.context_engine import ContextEngine

from . import child, models

logger = logging.getLogger(__name__)

_lock = threading.Lock()
_engines = weakref.WeakKeyDictionary()


class TidemarkEngine(ContextEngine):
    name = "tidemark"
    # Hermes then asks at the start of every turn whether to compact, however few the messages.
    protect_first_n = 0
    protect_last_n = 0

    def __init__(self):
        # Sent with every call, so that a new child process needs no introduction.
        self.facts = {"id": None, "platform": "cli", "sender": None}
        self.runtime = {}
        self.request = None
        self._session_db = None
        self._failure = None
        # Hermes shows these to the user when a compaction fails.
        self._last_compress_aborted = False
        self._last_summary_error = None

    @staticmethod
    def serving(session_id):
        """The engine that was last active in a session. A gateway makes short-lived ones beside the agent's own."""
        with _lock:
            return next((engine for engine, id in reversed(list(_engines.items())) if id == session_id), None)

    def call(self, method, fallback=None, **params):
        """The child's answer or, if it has none, `fallback`."""
        try:
            result = child.call(method, {"session": self.facts, **params}, self._answer)
            self._failure = None
            return result
        except child.ChildError as error:
            logger.warning("tidemark: %s: %s", method, error)
            self._failure = str(error)
            return fallback

    def _answer(self, kind, **question):
        if kind == "resend":
            return models.resend(self.runtime, self.request, **question)
        return models.summarize(self.runtime, **question)

    def update_model(self, model, context_length, base_url="", api_key="", provider="", api_mode="", **_):
        self.context_length = context_length
        self.runtime = dict(model=model, base_url=base_url, api_key=api_key, provider=provider, api_mode=api_mode)
        self.facts.update(model=model, contextWindow=context_length)
        self.threshold_tokens = self.call("point", int(context_length * self.threshold_percent))

    def bind_session_state(self, session_db=None, session_id=""):
        """Hermes calls this, and not `on_session_start`, after /new and /resume."""
        self._session_db = session_db
        self.on_session_start(session_id)

    def on_session_start(self, session_id, platform=None, boundary_reason=None, **_):
        with _lock:
            _engines[self] = session_id
        if boundary_reason == "compression":
            return
        row = self._row(session_id)
        creator = {"platform": row["source"], "sender": row["user_id"]} if row.get("user_id") else None
        self.facts.update(platform=platform or self.facts["platform"], sender=None, creator=creator)
        # With compression.in_place off, Hermes gives a conversation a new id at each compaction. The archive keeps one.
        while (row := self._row(row.get("parent_session_id"))).get("end_reason") == "compression":
            session_id = row["id"]
        self.facts.update(id=session_id)
        self.request = None

    def _row(self, session_id):
        return (self._session_db and session_id and self._session_db.get_session(session_id)) or {}

    def on_session_end(self, session_id, messages):
        if messages and _engines.get(self) == session_id:
            self.call("record", messages=messages)

    def update_from_response(self, usage):
        self.last_prompt_tokens = usage.get("prompt_tokens", 0)
        self.last_completion_tokens = usage.get("completion_tokens", 0)
        self.last_total_tokens = usage.get("total_tokens", 0)

    def should_compress(self, prompt_tokens=None):
        with _lock:
            _engines[self] = _engines.pop(self, None)
        tokens = self.last_prompt_tokens if prompt_tokens is None else prompt_tokens
        # Without the child, `compress` is still tried when it is due, so that the user is told why it fails.
        return self.call("isDue", tokens >= self.threshold_tokens, tokens=tokens)

    def compress(self, messages, current_tokens=None, focus_topic=None, force=False, **_):
        result = self.call("compact", messages=messages, focus=focus_topic, force=force)
        self._last_compress_aborted = result is None
        self._last_summary_error = self._failure
        if result is None or result["view"] is None:
            return messages
        self.compression_count += 1
        view = (messages[item] if isinstance(item, int) else item for item in result["view"])
        # Hermes would not save a message again that carries this mark.
        return [{key: value for key, value in message.items() if key != "_db_persisted"} for message in view]

    def get_tool_schemas(self):
        return self.call("tools", [])

    def handle_tool_call(self, name, args, **_):
        return self.call("tool", name=name, args=args) or json.dumps({"error": self._failure})
