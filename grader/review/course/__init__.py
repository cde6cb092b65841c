"""`grader open`: the pages around the gradebooks, from setting an assignment to the term's sheet."""
