"""Records all that could answer a question: what is shown, drawn, compared, defined and written."""
