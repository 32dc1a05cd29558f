"""The Python that a site ships: Pyodide, the standard library, pycore and packages."""
