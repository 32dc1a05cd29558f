"""Commands that measure Likelab. docs/benchmarks.md has their results."""
