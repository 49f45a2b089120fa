name: tidemark
description: Keeps long conversations inside the model's window, and loses nothing.
provides_hooks:
  - pre_llm_call
  - pre_api_request
  - post_api_request
  - post_llm_call
