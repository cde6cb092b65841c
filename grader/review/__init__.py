"""The instructor's web app. It shows an `OpenGradebook`'s results and passes edits to it, and works out no score."""
