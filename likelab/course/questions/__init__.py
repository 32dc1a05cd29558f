"""Questions: read from a fence, laid out as tokens, and tied to their lesson's examples."""
