"""tidemark for Hermes Agent. Every decision is made by the child process; this package only carries messages."""

import functools

from tools.skill_provenance import is_background_review

from .engine import TidemarkEngine
from .models import RESENDERS


def _for_session(hook):
    """Hands a hook the engine of the agent that fired it. Without one, Hermes is set to another engine."""

    @functools.wraps(hook)
    def call(session_id="", **event):
        # A background review borrows the session's id, but is no part of the conversation.
        engine = None if is_background_review() else TidemarkEngine.serving(session_id)
        return hook(engine, **event) if engine else None

    return call


def pre_llm_call(engine, conversation_history, platform="", sender_id="", **_):
    engine.facts.update(platform=platform or engine.facts["platform"], sender=sender_id or "")
    return engine.call("notice", messages=conversation_history)


def llm_request(engine, request, api_mode="", **_):
    engine.request = request if api_mode in RESENDERS else None


def pre_api_request(engine, conversation_history, max_tokens=None, **_):
    engine.facts.update(maxOutputTokens=max_tokens)
    engine.call("request", messages=conversation_history, canResend=engine.request is not None)


def post_api_request(engine, usage=None, **_):
    engine.call("usage", usage=usage)


def post_llm_call(engine, conversation_history, **_):
    engine.call("record", messages=conversation_history)


def register(ctx):
    ctx.register_context_engine(TidemarkEngine())
    ctx.register_middleware("llm_request", _for_session(llm_request))
    for hook in (pre_llm_call, pre_api_request, post_api_request, post_llm_call):
        ctx.register_hook(hook.__name__, _for_session(hook))
