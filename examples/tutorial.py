"""Gradient descent on a quadratic, as docs/tutorial.md builds it up."""

from lemmalab import NAT, Definition, Milestone, Var, assume, clause, exp, recursion

mu, curvature, L = Var("mu", lean="μ"), Var("a"), Var("L")
step, start, previous = Var("gamma", lean="γ"), Var("x0", lean="x₀"), Var("x")
n = Var("n", NAT)

descent = Definition(
    "descent",
    [curvature, step, start, n],
    recursion(n, start, previous, previous - step * curvature * previous),
    summary="The n-th iterate of gradient descent on a·x²/2.",
    latex="x_{#n}",
)
iterate = descent(curvature, step, start, n)

draft = Milestone(
    "descent.rate",
    title="Gradient descent converges geometrically",
    summary="On a quadratic whose curvature lies between μ and L, the iterates shrink at the rate μγ.",
    lean_name="Descent.rate",
    given=[
        mu, curvature, L,
        assume("mu_pos", 0 < mu),
        assume("strongly_convex", mu <= curvature),
        assume("smooth", curvature <= L),
        step, assume("step_pos", 0 < step), assume("step_bound", step <= 2 / L),
        start, n,
    ],
    conclusion=clause("decay", abs(iterate) <= exp(-mu * step * n) * abs(start)),
)  # fmt: skip

repaired = draft.variant("corrected", replacing={2 / L: 1 / L}, summary="The same, for steps up to 1/L.")
