"""For instructors who set an assignment: a new rubric, its validation, and the kit that students get."""
