"""Render a course and its results as the files of a site."""
