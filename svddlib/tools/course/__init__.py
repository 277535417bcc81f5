"""Releasing and grading the assignments, in a course folder that nbgrader's own tools can also use."""
