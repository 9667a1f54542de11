"""Grades an answer against truth tables. Code reads the answer where it can be sure, and a judge reads the rest.

Start at `grader`. For code's reading, `grids` finds the answer's tables, `layout` finds each one's keys, and
`column_match` pairs its other columns with the truth's. `compare` then lists the differences, whoever read the rows,
and `rules` turns them into a score.

A *row* is a position in the truth, and a *record* is a position in the answer's table. A *measure* is a truth column
that is not a key. A *source* is the truth's value for a cell.
"""
