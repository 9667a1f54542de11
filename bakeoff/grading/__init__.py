"""Grades: pure functions of a stored answer and a rubric."""
