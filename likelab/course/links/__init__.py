"""Resolve what pages refer to: links, pictures, labels and citations."""
