"""What a model can call: query, attach_canvas, and a task's own tools."""
