"""What Likelab adds to CommonMark, and the tokens that every format is read into."""
