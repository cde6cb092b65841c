"""Each LMS's names, sheets and uploads, in and out. Decides no score."""
