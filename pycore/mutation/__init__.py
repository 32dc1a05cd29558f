"""Mutation testing of an exercise's checks, for `likelab check`. No page loads this package."""
