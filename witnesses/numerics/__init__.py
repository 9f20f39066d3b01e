"""General numerical methods, on arrays and callables. They know no statement, formula or paper."""
