"""The model requests that the child asks for. They are made here because Hermes has the credentials."""


def resend(runtime, request, added, timeout):
    """The last Chat Completions request, with more messages. It is not streamed, so the user sees none of it."""
    from openai import OpenAI

    arguments = {key: value for key, value in request.items() if key not in ("stream", "stream_options")}
    arguments.update(messages=[*request["messages"], *added], timeout=timeout)
    with OpenAI(base_url=runtime["base_url"], api_key=runtime["api_key"], max_retries=0) as client:
        return _reply(client.chat.completions.create(**arguments))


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
