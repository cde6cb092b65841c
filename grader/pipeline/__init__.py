"""Puts the stages in order: intake, execution, analysis, scoring, reporting."""
