"""The instructor's web app. It shows a desk's results and passes edits to it, and works out no score."""
