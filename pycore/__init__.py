"""The Python that runs on the reader's device. It needs only the standard library."""
