"""The model requests that the child asks for. They are made here because Hermes has the credentials."""


def _resend_chat(runtime, request, added):
    from openai import OpenAI

    with OpenAI(base_url=runtime["base_url"], api_key=runtime["api_key"], max_retries=0) as client:
        return _reply(client.chat.completions.create(**{**request, "messages": request["messages"] + added}))


def _resend_anthropic(runtime, request, added):
    from agent import anthropic_adapter as adapter

    _, added = adapter.convert_messages_to_anthropic(added, runtime["base_url"], runtime["model"])
    with adapter.build_anthropic_client(runtime["api_key"], runtime["base_url"]) as client:
        reply = adapter.create_anthropic_message(client, {**request, "messages": request["messages"] + added})
    text = "".join(block.text for block in reply.content if block.type == "text")
    return {"text": text, "finish": reply.stop_reason, "usage": reply.usage.model_dump()}


RESENDERS = {"chat_completions": _resend_chat, "anthropic_messages": _resend_anthropic}


def resend(runtime, request, added, timeout):
    """The last request with more messages, through a client of its own, so that the user sees none of the reply."""
    request = {key: value for key, value in request.items() if key not in ("stream", "stream_options")}
    return RESENDERS[runtime["api_mode"]](runtime, {**request, "timeout": timeout}, added)


def summarize(runtime, prompt, timeout):
    """One prompt for the model that `auxiliary.compression` names."""
    from agent.auxiliary_client import call_llm

    messages = [{"role": "user", "content": prompt}]
    return _reply(call_llm(task="compression", main_runtime=runtime, messages=messages, timeout=timeout))


def _reply(response):
    choice = response.choices[0]
    usage = getattr(response, "usage", None)
    return {
        "text": choice.message.content,
        "finish": getattr(choice, "finish_reason", None),
        "usage": usage.model_dump() if hasattr(usage, "model_dump") else None,
    }
