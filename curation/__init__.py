"""All that asks an LLM or a reviewer."""
