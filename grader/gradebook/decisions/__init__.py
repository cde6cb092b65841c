"""The instructor's decisions: reading, editing, undoing, and holding back a grade that would fall."""
