"""Text that the builder writes: the glossary, routes and the library's reference."""
