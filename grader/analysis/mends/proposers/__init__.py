"""Each function here yields edits of one kind for a mistake, the likeliest first. None of them has to be right."""
