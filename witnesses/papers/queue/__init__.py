"""The diffusion limit of the G/Ph/n+GI queue: its model, its solvers and its witnesses."""
