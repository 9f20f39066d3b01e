"""The variables of the Langevin statements. Their names are the keys of an instance file."""

from lemmalab import NAT, NNREAL, REAL, Fn, Measure, Var, Vector, abbreviation, space

A1, A2 = "MLLangevin.ConvexA1", "MLLangevin.ConvexA2"
PAPER = "Egéa and Panloup, Multilevel-Langevin pathwise average for Gibbs approximation, arXiv:2109.07753v2"

d = Var("d", NAT, implicit=True)
SDEState = abbreviation("SDEState", Vector, namespace="EthierKurtz", summary="The state space.")
State = SDEState(d)
Omega = space("Omega", lean="Ω", latex=r"\Omega", silent=True)
omega = Var("omega", Omega, lean="ω")
P = Var("P", Measure(Omega), latex=r"\mathbb{P}")
Process = Fn(NNREAL, Omega, State)
W = Var("W", Process)
B = Var("B", Fn(NAT, Process))
X = Var("X", Process)
Xsol = Var("Xsol", Fn(State, Process), latex="X")

b = Var("b", Fn(State, State))
f = Var("f", Fn(State, REAL))
x, y = Var("x", State), Var("y", State)
x0 = Var("x0", State, lean="x₀")
xstar = Var("xstar", State, lean="xs", latex=r"x^\star")
pi = Var("pi", Measure(State), lean="π")
pi_gamma = Var("pi_gamma", Measure(State), lean="πγ", latex=r"\pi^\gamma")

L = Var("L")
alpha, sigma = Var("alpha", lean="α"), Var("sigma", lean="σ")
gamma, eta0 = Var("gamma", lean="γ"), Var("eta0", lean="η₀")
a, delta = Var("a", lean="𝔞", latex=r"\mathfrak{a}"), Var("delta", lean="δ")
n, t = Var("n", NAT), Var("t", NNREAL)
level = Var("level", NAT, lean="r", latex="r")

c1 = Var("c1", Fn(State, REAL), lean="c₁")
c2, c3, c4 = Var("c2", lean="c₂"), Var("c3", lean="c₃"), Var("c4", lean="c₄")
cu = Var("cu", latex=r"\mathfrak{c}_u")
