"""What concerns the notebook as a whole: its failures, and traces of copying."""
