"""The words that Likelab adds to a course, in the course's language."""
