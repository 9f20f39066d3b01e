from .api import (
    assert_holds as assert_holds,
    check as check,
    evaluate as evaluate,
    instances as instances,
)
from .browsing import milestone as milestone, milestones as milestones, show as show
from .estimation import estimate as estimate
from .inputs.claims import claim as claim
from .pipeline import run as run
from .reporting import report as report
from .sampling import Sample as Sample, sample as sample
from .skeletons import blueprint as blueprint, lean as lean
from .statements.claims.derivation import Supremum as Supremum, infimum as infimum, supremum as supremum
from .statements.claims.milestone import (
    Collection as Collection,
    Milestone as Milestone,
    ProofStep as ProofStep,
)
from .statements.core.arithmetic import (
    Eq as Eq,
    Max as Max,
    Min as Min,
    Ne as Ne,
    cast as cast,
    coerce as coerce,
    inverse as inverse,
    real as real,
)
from .statements.core.definitions import (
    Definition as Definition,
    Primitive as Primitive,
    Structure as Structure,
    abbreviation as abbreviation,
    recursion as recursion,
)
from .statements.core.errors import InputError as InputError, StatementError as StatementError
from .statements.core.logic import (
    And as And,
    If as If,
    Iff as Iff,
    Implies as Implies,
    Not as Not,
    Or as Or,
    Some as Some,
    assume as assume,
    clause as clause,
    exists as exists,
    exists_least as exists_least,
    exists_unique as exists_unique,
    forall as forall,
    instance as instance,
    lam as lam,
    let as let,
)
from .statements.core.rewriting import substitute as substitute
from .statements.core.sorts import (
    BOOL as BOOL,
    COMPLEX as COMPLEX,
    ENNREAL as ENNREAL,
    INNER_PRODUCT_SPACE as INNER_PRODUCT_SPACE,
    INT as INT,
    NAT as NAT,
    NNREAL as NNREAL,
    PNAT as PNAT,
    PROP as PROP,
    RAT as RAT,
    REAL as REAL,
    TYPE as TYPE,
    ContinuousLinearMap as ContinuousLinearMap,
    Fin as Fin,
    Finset as Finset,
    Fn as Fn,
    LinearMap as LinearMap,
    ListOf as ListOf,
    Matrix as Matrix,
    MatrixOf as MatrixOf,
    Measure as Measure,
    Pair as Pair,
    PolynomialOf as PolynomialOf,
    SetOf as SetOf,
    Vector as Vector,
    ZMod as ZMod,
    space as space,
    variables as variables,
)
from .statements.core.terms import (
    ATOM as ATOM,
    Hypothesis as Hypothesis,
    Notation as Notation,
    Notion as Notion,
    Operand as Operand,
    Term as Term,
    Var as Var,
)
from .statements.mathlib.calculus.convexity import (
    Convex as Convex,
    ConvexOn as ConvexOn,
    IsMinOn as IsMinOn,
    Monotone as Monotone,
    StrongConvexOn as StrongConvexOn,
)
from .statements.mathlib.calculus.derivatives import (
    HasDerivAt as HasDerivAt,
    HasGradientAt as HasGradientAt,
    deriv as deriv,
)
from .statements.mathlib.calculus.topology import ContinuousOn as ContinuousOn
from .statements.mathlib.functions import (
    Gamma as Gamma,
    Product as Product,
    Sum as Sum,
    acos as acos,
    acosh as acosh,
    asin as asin,
    asinh as asinh,
    atan as atan,
    atanh as atanh,
    binary_entropy as binary_entropy,
    binomial as binomial,
    ceiling as ceiling,
    cos as cos,
    cosh as cosh,
    cot as cot,
    digamma as digamma,
    erf as erf,
    exp as exp,
    factorial as factorial,
    floor as floor,
    fract as fract,
    gcd as gcd,
    infinity as infinity,
    log as log,
    logb as logb,
    member as member,
    nat_ceiling as nat_ceiling,
    nat_floor as nat_floor,
    nearest as nearest,
    neg_mul_log as neg_mul_log,
    of_real as of_real,
    pi as pi,
    set_of as set_of,
    sigmoid as sigmoid,
    sign as sign,
    sin as sin,
    sinc as sinc,
    sinh as sinh,
    sqrt as sqrt,
    tan as tan,
    tanh as tanh,
    to_nnreal as to_nnreal,
    to_real as to_real,
)
from .statements.mathlib.linear import (
    Continuous as Continuous,
    Differentiable as Differentiable,
    LipschitzWith as LipschitzWith,
    TwiceSmooth as TwiceSmooth,
    as_tuple as as_tuple,
    as_vector as as_vector,
    determinant as determinant,
    diagonal as diagonal,
    dot as dot,
    enorm as enorm,
    entry as entry,
    finrank as finrank,
    first as first,
    gradient as gradient,
    inner as inner,
    matrix_of as matrix_of,
    norm as norm,
    pair as pair,
    second as second,
    times_vector as times_vector,
    transpose as transpose,
)
from .statements.mathlib.matrices import (
    IsHermitian as IsHermitian,
    IsSymm as IsSymm,
    PosDef as PosDef,
    PosSemidef as PosSemidef,
    eigenvalues as eigenvalues,
    matrix_product as matrix_product,
    matrix_with as matrix_with,
    rank as rank,
    trace as trace,
    tuple_of as tuple_of,
)
from .statements.mathlib.measures import (
    Integrable as Integrable,
    IsProbabilityMeasure as IsProbabilityMeasure,
    Measurable as Measurable,
    MeasurableSet as MeasurableSet,
    integral as integral,
    interval_integral as interval_integral,
    l2_norm as l2_norm,
    lower_integral as lower_integral,
    mass as mass,
    push_forward as push_forward,
    standard_gaussian as standard_gaussian,
)
from .statements.syntax.latex import latex as latex
from .statements.syntax.lowering import lower as lower
from .statements.syntax.parsing import parse as parse
from .witnesses.domains.draws import Draw as Draw
from .witnesses.domains.instances import (
    FUNCTION as FUNCTION,
    LIST as LIST,
    MATRIX as MATRIX,
    MATRIX_FUNCTION as MATRIX_FUNCTION,
    NUMBER as NUMBER,
    VECTOR as VECTOR,
    VECTOR_FUNCTION as VECTOR_FUNCTION,
)
from .witnesses.evaluation.evaluator import as_formula as as_formula
from .witnesses.evaluation.witness import Witness as Witness
from .witnesses.numbers import elementary as elementary
from .witnesses.numbers.effort import Effort as Effort, Inadmissible as Inadmissible, NoMethod as NoMethod
from .witnesses.numbers.quantity import Grade as Grade, Quantity as Quantity
from .witnesses.numbers.truth import Truth as Truth
from .witnesses.papers.catalogue import witness_of as witness_of
from .witnesses.simulation.estimator.results import Estimate as Estimate
from .witnesses.symbolic.formula import Formula as Formula
from .witnesses.verdicts.results import Result as Result
