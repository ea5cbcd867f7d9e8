"""The author's tools: checking, formatting, starting and testing scripts."""
