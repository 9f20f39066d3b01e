"""Random variables: their moments, their independence, and the named laws."""

from lemmalab.statements.core.sorts import (
    BOOL,
    ENNREAL,
    NAT,
    NNREAL,
    PROP,
    REAL,
    TYPE,
    A,
    B,
    C,
    Fin,
    Finset,
    Fn,
    Measure,
    SetOf,
    SigmaAlgebra,
)
from lemmalab.statements.core.terms import ATOM, Notation, Notion, Operand, Term, Var
from lemmalab.statements.mathlib.declaring import From, relation

_mu, _set, _x = Var("mu", Measure(A)), Var("s", SetOf(A)), Var("x")
_X, _Y, _t, _n = Var("X", Fn(A, REAL)), Var("Y", Fn(A, REAL)), Var("t"), Var("n", NAT)
_f, _g = Var("f", Fn(A, B)), Var("g", Fn(A, C))
_THEORY = "ProbabilityTheory."


def _from(module: str) -> From:
    return From(f"Probability.{module}")


# Moments

_moments = _from("Moments.Basic")
variance = _moments(_THEORY + "variance", [_X, _mu], REAL, r"\operatorname{Var}_{#mu}\left(#X\right)")
evariance = _from("Moments.Variance")(
    _THEORY + "evariance", [Var("f", Fn(A, REAL)), _mu], ENNREAL, r"\operatorname{Var}\left(#{f.body}\right)"
)
covariance = _moments(
    _THEORY + "covariance", [_X, _Y, _mu], REAL, r"\operatorname{Cov}_{#mu}\left(#X, #Y\right)"
)
moment = _moments(_THEORY + "moment", [_X, _n, _mu], REAL, r"\mathbb{E}_{#mu}\left[#{X:76}^{#n}\right]")
central_moment = _moments(
    _THEORY + "centralMoment",
    [_X, _n, _mu],
    REAL,
    r"\mathbb{E}_{#mu}\left[\left(#X - \mathbb{E}_{#mu} #{X:76}\right)^{#n}\right]",
)
_MGF = r"\mathbb{E}_{#mu}\left[e^{#{t:70} #{X:71}}\right]"
mgf = _moments(_THEORY + "mgf", [_X, _mu, _t], REAL, _MGF)
cgf = _moments(_THEORY + "cgf", [_X, _mu, _t], REAL, Notation(r"\log " + _MGF, 70))
HasSubgaussianMGF = _from("Moments.SubGaussian")(
    _THEORY + "HasSubgaussianMGF",
    [_X, Var("c", NNREAL), _mu],
    PROP,
    relation(r"#{X:51} \text{ is } #{c:1024}\text{-sub-Gaussian under } #mu"),
)
_cdfs = _from("CDF")
Stieltjes = _cdfs(
    "StieltjesFunction ℝ", [], TYPE, r"\operatorname{Stieltjes}", reads=["StieltjesFunction ℝ"]
)()
distribution_function = _cdfs(
    _THEORY + "cdf", [Var("mu", Measure(REAL))], Stieltjes, Notation("F_{#mu}", ATOM)
)
stieltjes_at = _cdfs(
    "StieltjesFunction.toFun", [Var("F", Stieltjes), _x], REAL, r"#{F:1024}\left(#x\right)", lean="#F #x"
)
conditioned = _from("ConditionalProbability")(
    _THEORY + "cond", [_mu, _set], Measure(A), r"#{mu:1024}\left(\,\cdot \mid #s\right)"
)

# Independence and laws

_independence = _from("Independence.Basic")


def _independent(name: str, first: Var, second: Var) -> Notion:
    latex = relation(rf"#{{{first.name}:51}} \perp\!\!\!\perp_{{#mu}} #{{{second.name}:51}}")
    return _independence(_THEORY + name, [first, second, _mu], PROP, latex)


IndepFun = _independent("IndepFun", _f, _g)
IndepSet = _independent("IndepSet", _set, Var("t", SetOf(A)))
Indep = _independent("Indep", Var("m", SigmaAlgebra(A)), Var("other", SigmaAlgebra(A)))
iIndepFun, iIndepSet, iIndep = (
    _independence(
        _THEORY + name,
        [Var("family", Fn(C, member)), _mu],
        PROP,
        relation(r"\left(#{family.body}\right)_{#{family.var}} \text{ are independent}"),
    )
    for name, member in (("iIndepFun", Fn(A, B)), ("iIndepSet", SetOf(A)), ("iIndep", SigmaAlgebra(A)))
)
IdentDistrib = _from("IdentDistrib")(
    _THEORY + "IdentDistrib",
    [_f, Var("g", Fn(C, B)), _mu, Var("nu", Measure(C))],
    PROP,
    relation(r"#{f:1024}_{\#} #{mu:1024} = #{g:1024}_{\#} #{nu:1024}"),
)
HasLaw = _from("HasLaw")(
    _THEORY + "HasLaw", [_f, Var("law", Measure(B)), _mu], PROP, relation(r"#{f:51} \sim_{#mu} #{law:51}")
)

# Named laws


def _law(name: str, module: str, parameters: list[Var], points: Term, symbol: str) -> Notion:
    listed = ", ".join(f"#{parameter.name}" for parameter in parameters)
    return _from(module)(_THEORY + name, parameters, Measure(points), rf"{symbol}\left({listed}\right)")


_mean, _spread, _rate, _p = Var("mean"), Var("spread", NNREAL), Var("rate"), Var("p", B)
gaussian = _law("gaussianReal", "Distributions.Gaussian.Real", [_mean, _spread], REAL, r"\mathcal{N}")
exponential = _law("expMeasure", "Distributions.Exponential", [_rate], REAL, r"\operatorname{Exp}")
gamma_law = _law("gammaMeasure", "Distributions.Gamma", [Var("a"), _rate], REAL, r"\Gamma")
pareto = _law("paretoMeasure", "Distributions.Pareto", [_t, _rate], REAL, r"\operatorname{Pareto}")
cauchy = _law("cauchyMeasure", "Distributions.Cauchy", [_x, _spread], REAL, r"\operatorname{Cauchy}")
poisson = _law(
    "poissonMeasure", "Distributions.Poisson.Basic", [Var("rate", NNREAL)], NAT, r"\operatorname{Poisson}"
)
geometric = _law("geometricMeasure", "Distributions.Geometric", [_p], NAT, r"\operatorname{Geom}")
binomial_law = _law("binomial", "Distributions.Binomial", [_n, _p], NAT, r"\operatorname{Bin}")
bernoulli = _law(
    "bernoulliMeasure", "Distributions.Bernoulli", [Var("x", A), Var("y", A), _p], A, r"\operatorname{Ber}"
)
uniform_on = _law("uniformOn", "UniformOn", [_set], A, r"\operatorname{Unif}")

# Probability mass functions

_pmfs = _from("ProbabilityMassFunction.Constructions")
PMF = _pmfs("PMF", [A], TYPE, r"\Delta\left(#A\right)")
_pmf, _chance = Var("p", PMF(A)), Var("p", NNREAL)
to_measure = _pmfs("PMF.toMeasure", [_pmf], Measure(A), Notation("#{p:1024}", ATOM))
OuterMeasure = _pmfs("MeasureTheory.OuterMeasure", [A], TYPE, r"\mathcal{M}^*\left(#A\right)")
to_outer_measure = _pmfs("PMF.toOuterMeasure", [_pmf], OuterMeasure(A), Notation("#{p:1024}", ATOM))
pmf_support = _pmfs("PMF.support", [_pmf], SetOf(A), r"\operatorname{supp}\left(#p\right)")
pmf_pure = _pmfs("PMF.pure", [Var("x", A)], PMF(A), Notation(r"\delta_{#x}", ATOM))
pmf_map = _pmfs("PMF.map", [_f, _pmf], PMF(B), r"#{f:1024}_{\#} #{p:1024}")
pmf_bind = _pmfs(
    "PMF.bind",
    [_pmf, Var("f", Fn(A, PMF(B)))],
    PMF(B),
    Notation(r"\sum_{#{f.var}} #{p:1024}(#{f.var}) \, #{f.body:70}", 66),
)
pmf_of_weights = _pmfs(
    "PMF.ofFintype", [Var("f", Fn(A, ENNREAL))], PMF(A), "#f", lean="PMF.ofFintype #f (by assumption)"
)
pmf_normalised = _pmfs(
    "PMF.normalize",
    [Var("f", Fn(A, ENNREAL))],
    PMF(A),
    r"\frac{#f}{\sum #{f:67}}",
    lean="PMF.normalize #f (by assumption) (by assumption)",
)
pmf_given = _pmfs(
    "PMF.filter",
    [_pmf, _set],
    PMF(A),
    r"#{p:1024}\left(\,\cdot \mid #s\right)",
    lean="PMF.filter #p #s (by assumption)",
)
pmf_of_measure = _pmfs("MeasureTheory.Measure.toPMF", [_mu], PMF(A), Notation("#{mu:1024}", ATOM))
pmf_bernoulli = _pmfs(
    "PMF.bernoulli",
    [_chance],
    PMF(BOOL),
    r"\operatorname{Ber}\left(#p\right)",
    lean="PMF.bernoulli #p (by assumption)",
)
pmf_binomial = _from("ProbabilityMassFunction.Binomial")(
    "PMF.binomial",
    [_chance, _n],
    PMF(Fin(_n + 1)),
    r"\operatorname{Bin}\left(#n, #p\right)",
    lean="PMF.binomial #p (by assumption) #n",
)
_uniform, _UNIFORM = _from("Distributions.Uniform"), r"\operatorname{Unif}\left(#s\right)"
pmf_uniform = _uniform("PMF.uniformOfFintype", [A], PMF(A), _UNIFORM.replace("#s", "#A"))
pmf_uniform_on = _uniform(
    "PMF.uniformOfFinset",
    [Var("s", Finset(A))],
    PMF(A),
    _UNIFORM,
    lean="PMF.uniformOfFinset #s (by assumption)",
)


def cdf(measure: Term, point: Operand) -> Term:
    return stieltjes_at(distribution_function(measure), point)
