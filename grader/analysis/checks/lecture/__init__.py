"""The lecture's worked example, where a student has copied it."""
