compression:
  threshold_tokens: 40000 # compact sooner than Hermes would

tidemark:
  notices:
    language: en
