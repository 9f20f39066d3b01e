"""Where the mass of a target lies: its wells, however far or narrow, and their weights."""
