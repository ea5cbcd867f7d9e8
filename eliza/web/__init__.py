"""`eliza serve`: a script behind a chat page, an API and OpenAI's protocol. docs/serve.md is its manual."""
