"""The builder: load a course, run it in Pyodide, render it and write the site."""
