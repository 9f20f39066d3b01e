"""What is known when: σ-algebras, filtrations, martingales and kernels."""

from lemmalab.statements.core.sorts import (
    NAT,
    PROP,
    REAL,
    TYPE,
    A,
    B,
    C,
    Fn,
    Measure,
    Pair,
    SetOf,
    SigmaAlgebra,
)
from lemmalab.statements.core.terms import ATOM, Notation, Var
from lemmalab.statements.mathlib.declaring import From, relation
from lemmalab.statements.mathlib.discrete.orders import WithTop

_mu, _m, _f = Var("mu", Measure(A)), Var("m", SigmaAlgebra(A)), Var("f", Fn(A, B))
_THEORY = "MeasureTheory."

# σ-algebras other than the one that the measures live on

_algebras = From("MeasureTheory.Function.StronglyMeasurable.AEStronglyMeasurable")
comap = _algebras(
    "MeasurableSpace.comap", [_f, Var("m", SigmaAlgebra(B))], SigmaAlgebra(A), r"\sigma\left(#f\right)"
)
generated = _algebras(
    "MeasurableSpace.generateFrom", [Var("s", SetOf(SetOf(A)))], SigmaAlgebra(A), r"\sigma\left(#s\right)"
)
MeasurableIn, StronglyMeasurableIn, MeasurableSetIn = (
    _algebras(
        f"{constant} in",
        [_m, subject],
        PROP,
        relation(rf"#{{{subject.name}:51}} \text{{ is }} #{{m:1024}}\text{{-measurable}}"),
        lean=f"@{constant} {holes} #{subject.name}",
        reads=[f"{constant} #{subject.name} [MeasurableSpace]:=#m"],
    )
    for constant, subject, holes in (
        ("Measurable", _f, "_ _ #m _"),
        (_THEORY + "StronglyMeasurable", _f, "_ _ _ #m"),
        ("MeasurableSet", Var("s", SetOf(A)), "_ #m"),
    )
)
AEStronglyMeasurableIn = _algebras(
    _THEORY + "AEStronglyMeasurable in",
    [_m, _f, _mu],
    PROP,
    relation(r"#{f:51} \text{ is } #{m:1024}\text{-measurable } #{mu:1024}\text{-a.e.}"),
    lean=f"@{_THEORY}AEStronglyMeasurable _ _ _ #m _ #f #mu",
    reads=[_THEORY + "AEStronglyMeasurable #f #mu m:=#m"],
)
_trimming = From("MeasureTheory.Measure.Trim")
MeasureIn = _trimming(
    _THEORY + "Measure in",
    [_m],
    TYPE,
    r"\mathcal{M}\left(#m\right)",
    lean=f"@{_THEORY}Measure _ #m",
    reads=[_THEORY + "Measure _ [MeasurableSpace]:=#m"],
)
"""The measures on a smaller σ-algebra. They serve only to say that one is σ-finite there."""
trimmed = _trimming(
    _THEORY + "Measure.trim",
    [_m, _mu],
    MeasureIn(_m),
    Notation("#{mu:1024}|_{#m}", ATOM),
    lean=f"@{_THEORY}Measure.trim _ #m _ #mu (by assumption)",
    reads=[_THEORY + "Measure.trim #mu m:=#m"],
)
SigmaFiniteIn = _trimming(
    _THEORY + "SigmaFinite in",
    [_m, Var("mu", MeasureIn(_m))],
    PROP,
    relation(r"#mu \text{ is } \sigma\text{-finite}"),
    lean=_THEORY + "SigmaFinite #mu",
    reads=[_THEORY + "SigmaFinite #mu m0:=#m"],
)
conditional_expectation = From("MeasureTheory.Function.ConditionalExpectation.Basic")(
    _THEORY + "condExp", [_m, _mu, _f], Fn(A, B), r"\mathbb{E}_{#mu}\left[#f \mid #m\right]"
)
conditional_variance = From("Probability.CondVar")(
    "ProbabilityTheory.condVar",
    [_m, Var("X", Fn(A, REAL)), _mu],
    Fn(A, REAL),
    r"\operatorname{Var}_{#mu}\left(#X \mid #m\right)",
)

# Processes. A is the sample space, and C the type of times.

_processes = From("Probability.Martingale.Centering")
Filtration = _processes(
    _THEORY + "Filtration",
    [C, A],
    TYPE,
    r"\operatorname{Filtration}\left(#C, #A\right)",
    lean=_THEORY + "Filtration #C (inferInstance : MeasurableSpace #A)",
    reads=[_THEORY + "Filtration #C _ Ω:=#A"],
)
_F, _u = Var("F", Filtration(C, A)), Var("u", Fn(C, A, B))
at_time = _processes(
    _THEORY + "Filtration.seq",
    [_F, Var("i", C)],
    SigmaAlgebra(A),
    Notation("#{F:1024}_{#i}", ATOM),
    lean="#F #i",
)
filtration_of = _processes(
    _THEORY + "Filtration.mk",
    [Var("F", Fn(C, SigmaAlgebra(A)))],
    Filtration(C, A),
    "#F",
    lean=_THEORY + "Filtration.mk #F (by assumption) (by assumption)",
)
natural_filtration = _processes(
    _THEORY + "Filtration.natural",
    [_u],
    Filtration(C, A),
    Notation(r"\mathcal{F}^{#u}", ATOM),
    lean=_THEORY + "Filtration.natural #u (by assumption)",
)
Adapted, StronglyAdapted = (
    _processes(_THEORY + name, [_F, _u], PROP, relation(r"#{u:51} \text{ is adapted to } #F"))
    for name in ("Adapted", "StronglyAdapted")
)
IsPredictable = From("Probability.Process.Predictable")(
    _THEORY + "IsStronglyPredictable",
    [Var("F", Filtration(NAT, A)), Var("u", Fn(NAT, A, B))],
    PROP,
    relation(r"#{u:51} \text{ is predictable for } #F"),
)
Martingale, Submartingale, Supermartingale = (
    _processes(
        _THEORY + name,
        [_u, _F, _mu],
        PROP,
        relation(rf"#{{u:51}} \text{{ is a {name.lower()} for }} #F, #mu"),
    )
    for name in ("Martingale", "Submartingale", "Supermartingale")
)
SigmaFiniteFiltration = _processes(
    _THEORY + "SigmaFiniteFiltration",
    [_mu, _F],
    PROP,
    relation(r"#mu \text{ is } \sigma\text{-finite on } #F"),
)
_steps, _times, _tau = Var("u", Fn(NAT, A, B)), Var("F", Filtration(NAT, A)), Var("tau", Fn(A, WithTop(C)))
predictable_part, martingale_part = (
    _processes(
        f"{_THEORY}{name}Part",
        [_steps, _times, _mu],
        Fn(NAT, A, B),
        rf"\operatorname{{{name}}}\left(#u\right)",
    )
    for name in ("predictable", "martingale")
)
IsStoppingTime = _processes(
    _THEORY + "IsStoppingTime", [_F, _tau], PROP, relation(r"#{tau:51} \text{ is a stopping time of } #F")
)
stopped_algebra = _processes(
    _THEORY + "IsStoppingTime.measurableSpace",
    [_F, _tau],
    SigmaAlgebra(A),
    Notation("#{F:1024}_{#tau}", ATOM),
    lean=f"{_THEORY}IsStoppingTime.measurableSpace (f := #F) (τ := #tau) (by assumption)",
    reads=[_THEORY + "IsStoppingTime.measurableSpace f:=#F τ:=#tau"],
)
stopped_value = _processes(_THEORY + "stoppedValue", [_u, _tau], Fn(A, B), Notation("#{u:1024}_{#tau}", ATOM))
stopped_process = _processes(
    _THEORY + "stoppedProcess", [_u, _tau], Fn(C, A, B), Notation("#{u:1024}^{#tau}", ATOM)
)
_hitting, _target, _n = From("Probability.Process.HittingTime"), Var("s", SetOf(B)), Var("n", NAT)
hitting_between = _hitting(
    _THEORY + "hittingBtwn",
    [_steps, _target, _n, Var("m", NAT)],
    Fn(A, NAT),
    Notation(r"\min\left(#m, \inf\left\{k \ge #n : #{u:1024}_k \in #s\right\}\right)", ATOM),
    lean=_THEORY + "hittingBtwn (ι := ℕ) #u #s #n #m",
)
hitting_after = _hitting(
    _THEORY + "hittingAfter",
    [_steps, _target, _n],
    Fn(A, WithTop(NAT)),
    Notation(r"\inf\left\{k \ge #n : #{u:1024}_k \in #s\right\}", 66),
)

# Kernels

_KERNEL, _kernels = "ProbabilityTheory.Kernel", From("Probability.Kernel.Composition.MeasureComp")
Kernel = _kernels(_KERNEL, [A, B], TYPE, Notation(r"#{A:26} \rightsquigarrow #{B:26}", 25))
_kappa, _chain = Var("kappa", Kernel(A, B)), Var("kappa", Kernel(A, A))
IsMarkovKernel, IsFiniteKernel, IsSFiniteKernel, IsZeroOrMarkovKernel = (
    _kernels(
        f"ProbabilityTheory.Is{name}Kernel", [_kappa], PROP, relation(rf"#{{kappa:51}} \text{{ is {words}}}")
    )
    for name, words in (
        ("Markov", "a Markov kernel"),
        ("Finite", "finite"),
        ("SFinite", "s-finite"),
        ("ZeroOrMarkov", "0 or a Markov kernel"),
    )
)
kernel_of = _kernels(
    _KERNEL + ".mk", [Var("f", Fn(A, Measure(B)))], Kernel(A, B), "#f", lean=_KERNEL + ".mk #f (by fun_prop)"
)
kernel_then = _kernels(
    _KERNEL + ".compProd",
    [_kappa, Var("eta", Kernel(Pair(A, B), C))],
    Kernel(A, Pair(B, C)),
    Notation(r"#{kappa:71} \otimes #{eta:70}", 70),
)
_D = Var("D", TYPE)
kernel_beside = _kernels(
    _KERNEL + ".parallelComp",
    [_kappa, Var("eta", Kernel(C, _D))],
    Kernel(Pair(A, C), Pair(B, _D)),
    Notation(r"#{kappa:71} \parallel #{eta:70}", 70),
)
kernel_after = _kernels(
    _KERNEL + ".comp",
    [Var("eta", Kernel(B, C)), _kappa],
    Kernel(A, C),
    Notation(r"#{eta:70} \circ #{kappa:71}", 70),
)
constant_kernel = _kernels(
    _KERNEL + ".const", [B, _mu], Kernel(B, A), r"\operatorname{const}\left(#mu\right)"
)
deterministic_kernel = _kernels(
    _KERNEL + ".deterministic",
    [_f],
    Kernel(A, B),
    Notation(r"\delta_{#f}", ATOM),
    lean=_KERNEL + ".deterministic #f (by fun_prop)",
)
identity_kernel = _kernels(
    _KERNEL + ".id",
    [A],
    Kernel(A, A),
    Notation(r"\mathrm{id}", ATOM),
    lean=Notation(f"({_KERNEL}.id : {_KERNEL} #A #A)", ATOM),
)
kernel_map = _kernels(
    _KERNEL + ".map", [_kappa, Var("f", Fn(B, C))], Kernel(A, C), r"#{f:1024}_{\#} #{kappa:1024}"
)
kernel_comap = _kernels(
    _KERNEL + ".comap",
    [_kappa, Var("g", Fn(C, A))],
    Kernel(C, B),
    Notation(r"#{kappa:70} \circ #{g:71}", 70),
    lean=_KERNEL + ".comap #kappa #g (by fun_prop)",
)
kernel_product = _kernels(
    _KERNEL + ".prod",
    [_kappa, Var("eta", Kernel(A, C))],
    Kernel(A, Pair(B, C)),
    Notation(r"#{kappa:71} \times #{eta:70}", 70),
)
joint_law = _kernels(
    _THEORY + "Measure.compProd",
    [_mu, _kappa],
    Measure(Pair(A, B)),
    Notation(r"#{mu:71} \otimes #{kappa:70}", 70),
)
Invariant, IsReversible = (
    From("Probability.Kernel.Invariance")(
        f"{_KERNEL}.{name}", [_chain, _mu], PROP, relation(rf"#{{mu:51}} \text{{ is {word} for }} #kappa")
    )
    for name, word in (("Invariant", "invariant"), ("IsReversible", "reversible"))
)
