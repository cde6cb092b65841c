"""Proposes small edits that may mend a mistake. The pipeline runs each, and offers only one that does."""
