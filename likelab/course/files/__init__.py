"""Find the data, modules and packages that a course needs, on disk and at addresses."""
