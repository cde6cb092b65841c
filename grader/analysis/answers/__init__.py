"""Finds, selects and verifies the answer to each part of a rubric. Each kind of answer has a file."""
