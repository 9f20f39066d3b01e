"""What a formula on ℝᵈ shows: its structure, its range, its regularity and its Gaussian mean."""
