import Lean

/-!
Write statements, and the definitions under them, as JSON for lemmalab's reader.

A term is a table of nodes that refer to earlier ones by position:

* `["sort", isProp]`, `["nat", digits]`, `["proof"]`, `["unreachable", type]`
* `["unknown", what, vars, type]`, with the variables that it mentions
* `["var", name, type, brackets, class]`, and `["forall", var, body]`, `["fun", var, body]`,
  `["let", var, value, body]`, which bind one
* `["app", constant, arguments, type]`, with exactly the arguments that the constant's type shows
* `["apply", function, argument, type]`
* `["as", term, type]`, where the term's own type is written differently
* `["instance", class, culprit, vars, type, value]`: `culprit` is its first part that is not a
  global instance of the library, and `vars` are the bound instances that it is built from
* `["cases", inductive, subject, [[constructor, fields, recursive results, body]], type]`

Nothing here knows which constants lemmalab can evaluate.
-/

open Lean Meta

namespace Lemmalab

/-- The most nodes in a statement or in a user's definition. -/
def largestTerm := 20000
/-- A longer definition of the library is a construction, which is no use to unfold. -/
def largestLibraryTerm := 120
/-- How many definitions of the library are opened, one inside another. -/
def libraryDepth := 3

def isLibraryModule (module : Name) : Bool :=
  [`Init, `Std, `Lean, `Batteries, `Mathlib].contains module.getRoot

def isLibrary (env : Environment) (name : Name) : Bool :=
  (env.getModuleIdxFor? name).any fun index => isLibraryModule env.header.modules[index.toNat]!.module

def shownName (name : Name) : String := ((privateToUserName? name).getD name).toString

/-- Lean makes such names as `f.eq_1` under a declaration. A theorem that is only called `eq_1` is the user's. -/
def isGenerated (env : Environment) (name : Name) : Bool :=
  let shown := (privateToUserName? name).getD name
  shown.isInternal || shown.isInternalDetail && (env.contains name.getPrefix || env.contains shown.getPrefix)

/-- It is data, since the compiler would repeat the pass over all modules at each call of a function. -/
structure Instances where
  env : Environment
  chosenByUser : NameSet
  canonical : NameSet

def instancesOf (env : Environment) : Instances := Id.run do
  let stack := instanceExtension.ext.getState env
  let mut added := stack.newEntries.toArray
  for module in env.header.moduleNames, index in [0:env.header.moduleNames.size] do
    unless isLibraryModule module do
      added := added ++ instanceExtension.ext.getModuleEntries env index
  let mut chosenByUser : NameSet := {}
  for entry in added do
    let (.global entry) := entry | continue
    chosenByUser := entry.globalName?.elim chosenByUser chosenByUser.insert
  -- These are scoped, but no other instance competes with them.
  let mut canonical : NameSet := {}
  for scope in [`Pointwise, `ComplexOrder, `Fin.NatCast, `Fin.IntCast, `Fin.CommRing] do
    for entry in (stack.scopedEntries.map.find? scope).getD {} do
      canonical := entry.globalName?.elim canonical canonical.insert
  return { env, chosenByUser, canonical }

/-- Whether a constant is an instance that the library itself chooses. -/
def Instances.isStandard (known : Instances) (name : Name) : Bool :=
  let active := (instanceExtension.getState known.env).instanceNames
  isLibrary known.env name && !known.chosenByUser.contains name &&
    (known.canonical.contains name || (active.find? name).any (·.attrKind == .global))

structure Table where
  nodes : Array Json := #[]
  seen : Std.HashMap Expr Nat := {}
  constants : Array Name := #[]

structure Context where
  isStandard : Name → Bool
  isDefinition : Bool := false
  limit : Nat := largestTerm

abbrev ExportM := ReaderT Context (StateRefT Table MetaM)

def push (tag : String) (parts : Array Json) : ExportM Nat := do
  let size := (← get).nodes.size
  if size ≥ (← read).limit then throwError "it has more than {size} parts"
  modify fun table => { table with nodes := table.nodes.push (.arr (#[.str tag] ++ parts)) }
  return size

def mention (name : Name) : ExportM Json := do
  unless (← get).constants.contains name do
    modify fun table => { table with constants := table.constants.push name }
  return name.toString

def arity : Expr → Nat
  | .forallE _ _ body _ => arity body + 1
  | .mdata _ body => arity body
  | _ => 0

/-- Each argument of an application, with the type that its place asks for. -/
def placesOf (function : Expr) (arguments : Array Expr) : MetaM (Array (Expr × Expr × Bool)) := do
  let mut type ← inferType function
  let mut places := #[]
  for argument in arguments do
    let .forallE _ domain body brackets ← (if type.isForall then pure type else whnfD type)
      | throwError "too many arguments"
    places := places.push (argument, domain.cleanupAnnotations.headBeta, brackets.isExplicit)
    type := body.instantiate1 argument
  return places

/-- Any two instances of these classes are equal. -/
def isIrrelevant (env : Environment) (className : Name) : Bool :=
  [``Decidable, `Fintype, `LocallyFiniteOrder, `LocallyFiniteOrderBot, `LocallyFiniteOrderTop].contains className &&
    isLibrary env className

/-- A user's class may have the name of one of Mathlib's. -/
def classLabel (env : Environment) (className : Name) : String :=
  if isLibrary env className then className.toString else s!"_root_.{className}"

/-- Whether its values are types in some universes and propositions in another, which a caller may choose. -/
def isAnySort (type : Expr) : Bool :=
  if let .sort level := type.getForallBody then !level.isNeverZero && !level.normalize.isZero else false

/-- The first part of an instance that is not standard. The state gathers the bound instances in it. -/
partial def culpritIn (isStandard : Name → Bool) (e expected : Expr) : StateRefT (Array Expr) MetaM (Option Name) := do
  let some className ← isClass? expected | return none
  if isIrrelevant (← getEnv) className || (← isProp expected) then return none
  let e := e.consumeMData.headBeta
  if e.isLambda then
    return ← lambdaTelescope e fun _ body => do culpritIn isStandard body (← inferType body)
  let head := e.getAppFn
  let actual ← inferType e
  -- An instance for a synonym, such as the dual order, passes for one of the type itself.
  unless actual == expected || (← withReducibleAndInstances (isDefEq actual expected)) do
    return some (head.constName?.getD className)
  if head.isFVar then
    modify (·.push head)
    return none
  let .const name _ := head | return some className
  let env ← getEnv
  let isParent := isLibrary env name && env.isProjectionFn name && name.getString!.startsWith "to"
  unless isStandard name || isParent || name == ``inferInstance do return some name
  for (argument, type, _) in ← placesOf head e.getAppArgs do
    if let some culprit ← culpritIn isStandard argument type then return some culprit
  return none

def isCaseSplit (env : Environment) (name : Name) : Bool :=
  isMatcherCore env name || isCasesOnRecursor env name || name == ``Eq.ndrec || name == ``Eq.ndrec_symm ||
    name == ``Eq.recOn || name == ``Nat.recOn || name == ``letFun || name == ``namedPattern ||
    (name.isStr && name.getString!.startsWith "_sparseCasesOn")

mutual

partial def node (e : Expr) : ExportM Nat := withIncRecDepth do
  if let some index := (← get).seen[e]? then return index
  let index ← newNode e
  modify fun table => { table with seen := table.seen.insert e index }
  return index

partial def child (e : Expr) : ExportM Json := toJson <$> node e

partial def typeOf (e : Expr) : ExportM Json := do child (← inferType e)

partial def bound (x : Expr) : ExportM Json := do
  let declaration ← x.fvarId!.getDecl
  let isNameless := declaration.userName.hasMacroScopes &&
    ((← isProp declaration.type) || (← isClass? declaration.type).isSome)
  let name := if isNameless then "" else declaration.userName.eraseMacroScopes.toString (escape := false)
  let brackets := match declaration.binderInfo with
    | .default => "()" | .instImplicit => "[]" | _ => "{}"
  let className := (← isClass? declaration.type).map (classLabel (← getEnv))
  let index ← push "var" #[name, ← child declaration.type, brackets, toJson className]
  modify fun table => { table with seen := table.seen.insert x index }
  return toJson index

partial def unknown (what : String) (e : Expr) : ExportM Nat := do
  let variables ← (collectFVars {} e).fvarIds.filterM fun id => return !(← isProof (.fvar id))
  push "unknown" #[what, .arr (← variables.mapM (child <| .fvar ·)), ← typeOf e]

partial def newNode (e : Expr) : ExportM Nat := do
  if (← read).isDefinition && e.isBinding && isAnySort e.bindingDomain! then return ← unknown "Sort" e
  match e with
  | .mdata _ body => node body
  | .sort level => push "sort" #[level.normalize.isZero]
  | .lit (.natVal value) => push "nat" #[toString value]
  | .forallE name type body brackets =>
    withLocalDecl name brackets type fun x => do push "forall" #[← bound x, ← child (body.instantiate1 x)]
  | .lam name type body brackets =>
    withLocalDecl name brackets type fun x => do push "fun" #[← bound x, ← child (body.instantiate1 x)]
  | .letE name type value body _ =>
    if (← isProp type) || (← isClass? type).isSome || (← isType value) then
      return ← node (body.instantiate1 value)
    let given ← argument value type true
    withLetDecl name type value fun x => do push "let" #[← bound x, given, ← child (body.instantiate1 x)]
  | _ =>
    if e.isHeadBetaTarget then return ← node e.headBeta
    if e.isAppOfArity ``optParam 2 || e.isAppOfArity ``autoParam 2 then return ← node e.appFn!.appArg!
    if e.isAppOfArity ``outParam 1 || e.isAppOfArity ``semiOutParam 1 then return ← node e.appArg!
    if ← isProof e then return ← push "proof" #[]
    match e.getAppFn with
    | .const name levels => ofConstant e name levels
    | .proj structureName index record =>
      let some field := (getStructureInfo? (← getEnv) structureName).bind (·.fieldNames[index]?)
        | unknown structureName.toString e
      node (mkAppN (← mkProjection record field) e.getAppArgs)
    | .letE _ _ value body _ => node ((body.instantiate1 value).beta e.getAppArgs)
    | _ => if e.isApp then applied e else unknown (if e.isLit then "String" else "?_") e

partial def applied (e : Expr) : ExportM Nat := do
  let (value, type, _) := (← placesOf e.appFn! #[e.appArg!])[0]!
  push "apply" #[← child e.appFn!, ← argument value type true, ← typeOf e]

partial def argument (value expected : Expr) (isExplicit : Bool) : ExportM Json := do
  if expected.isSort then return ← child value
  if ← isProp expected then return toJson (← push "proof" #[])
  if let some className ← isClass? expected then
    return toJson (← ofInstance value expected className isExplicit)
  let index ← node value
  if (← inferType value).cleanupAnnotations.headBeta == expected then return toJson index
  return toJson (← push "as" #[toJson index, ← child expected])

partial def ofInstance (value expected : Expr) (className : Name) (isExplicit : Bool) : ExportM Nat := do
  let key := mkApp3 (.const `instance []) value expected (toExpr isExplicit)
  if let some index := (← get).seen[key]? then return index
  let (culprit, locals) ← (culpritIn (← read).isStandard value expected).run #[]
  let seen := (← get).seen
  let isValue := isExplicit || className == `MeasurableSpace || !isLibrary (← getEnv) className
  let index ← push "instance" #[
    classLabel (← getEnv) className, toJson (culprit.map shownName), toJson (locals.filterMap (seen[·]?)),
    ← if isValue then child expected else pure .null,
    ← if isValue && (culprit.isSome || value.isFVar) then child value else pure .null]
  modify fun table => { table with seen := table.seen.insert key index }
  return index

partial def ofConstant (e : Expr) (name : Name) (levels : List Level) : ExportM Nat := do
  let (env, arguments, info) := (← getEnv, e.getAppArgs, ← getConstInfo name)
  if arguments.size < arity info.type then
    return ← node (← forallBoundedTelescope (← inferType e) (some 1) fun xs _ => mkLambdaFVars xs (mkAppN e xs))
  if isCaseSplit env name && info.hasValue then
    return ← node ((← instantiateValueLevelParams info levels).beta arguments)
  if [``False.elim, ``absurd, ``False.rec, ``Empty.rec].contains name then
    return ← push "unreachable" #[← typeOf e]
  if let .recInfo recursor := info then return ← ofRecursor e recursor
  if let some opened ← ownOperation e name then return ← node opened
  if arguments.size > arity info.type then return ← applied e
  let given ← (← placesOf e.getAppFn arguments).mapM fun (value, type, isExplicit) => argument value type isExplicit
  push "app" #[← mention name, .arr given, ← typeOf e]

/-- What an operation stands for, if the user's instance gives it to the user's own type. -/
partial def ownOperation (e : Expr) (name : Name) : ExportM (Option Expr) := do
  let env ← getEnv
  let some projection := env.getProjectionFnInfo? name | return none
  let some given := e.getAppArgs[projection.numParams]? | return none
  unless projection.fromClass do return none
  let isOwn (type : Expr) := type.getAppFn.constName?.any (!isLibrary env ·)
  unless !isLibrary env name || (e.getAppArgs.extract 0 projection.numParams).any isOwn do return none
  let (culprit, _) ← (culpritIn (← read).isStandard given (← inferType given)).run #[]
  if culprit.isNone then return none
  unfoldProjInst? e

partial def ofRecursor (e : Expr) (recursor : RecursorVal) : ExportM Nat := do
  let arguments := e.getAppArgs
  let minors := arguments.extract recursor.getFirstMinorIdx recursor.getFirstIndexIdx
  let (subject, later) := (arguments[recursor.getMajorIdx]!, arguments.extract (recursor.getMajorIdx + 1) arguments.size)
  let typeName := recursor.name.getPrefix
  if typeName == ``Eq then
    return ← push "as" #[← child (minors[0]!.beta later), ← typeOf e]
  if recursor.numIndices > 0 || recursor.numMotives > 1 || (← isProof subject) then
    return ← unknown (shownName recursor.name) e
  let mut branches : Array Json := #[]
  for rule in recursor.rules, minor in minors do
    let constructor ← getConstInfoCtor rule.ctor
    let results ← forallTelescope constructor.type fun fields _ => do
      let recursive ← fields.filterM fun field => return (← inferType field).getForallBody.isAppOf typeName
      return recursive.size
    let branch ← forallBoundedTelescope (← inferType minor) (some (rule.nfields + results)) fun xs _ => do
      let variables ← xs.mapM bound
      let body ← child ((minor.beta xs).beta later)
      return Json.arr #[← mention rule.ctor, .arr (variables.extract 0 rule.nfields),
        .arr (variables.extract rule.nfields variables.size), body]
    branches := branches.push branch
  let subject := if typeName == ``Decidable then arguments[0]! else subject
  push "cases" #[← mention typeName, ← child subject, .arr branches, ← typeOf e]

end

/-- A declaration, with the auxiliary ones that Lean split off from it. -/
partial def partsOf (env : Environment) (name : Name) : Array ConstantInfo :=
  go name #[]
where go (name : Name) (found : Array ConstantInfo) : Array ConstantInfo := Id.run do
  let some info := env.find? name | return found
  if found.any (·.name == name) then return found
  let used := (info.value? (allowOpaque := true)).elim #[] (·.getUsedConstants)
  let isAuxiliary (other : Name) := !isLibrary env other && isGenerated env other
  return (used.filter isAuxiliary).foldr go (found.push info)

def hasOwnSorry (env : Environment) (name : Name) : Bool :=
  (partsOf env name).any fun info => (info.value? (allowOpaque := true)).any (·.hasSorry)

/-- That a constructor proves its predicate at these indices. An index stands for the field that it equals. -/
def provedBy (constructor : Name) (parameters indices : Array Expr) : MetaM Expr := do
  forallTelescope (← instantiateForall (← getConstInfo constructor).type parameters) fun fields result => do
    let mut (named, values, claims) : Array Expr × Array Expr × Array Expr := (#[], #[], #[])
    for given in result.getAppArgs.extract parameters.size result.getAppNumArgs, index in indices do
      if fields.contains given && !named.contains given && (← inferType given) == (← inferType index) then
        (named, values) := (named.push given, values.push index)
      else
        claims := claims.push (← mkEq index given)
    let proofs ← fields.filterM fun field => isProof field
    claims := claims ++ (← proofs.mapM fun proof => inferType proof)
    let mut body := claims.pop.foldr mkAnd (claims.back?.getD (mkConst ``True))
    for field in fields.reverse do
      unless named.contains field || proofs.contains field do
        body ← mkAppM ``Exists #[← mkLambdaFVars #[field] body]
    let closed := body.replaceFVars named values
    if fields.any fun field => closed.containsFVar field.fvarId! then throwError "a premise depends on a proof"
    return closed

/-- A recursive definition of the library as it was written, which spares proving its equation. -/
def writtenValue (env : Environment) (name : Name) : Option Expr :=
  (Elab.Structural.eqnInfoExt.find? env name).map (·.value) <|> (Elab.WF.eqnInfoExt.find? env name).map (·.value)

/-- A definition's value on its parameters. That of a recursive one comes from its equation. -/
def valueOf (info : ConstantInfo) (parameters : Array Expr) : MetaM (Option Expr) := do
  let env ← getEnv
  let isOwn := !isLibrary env info.name
  match info with
  | .defnInfo definition =>
    if env.isProjectionFn info.name then return none
    if !isOwn && (← isInstance info.name) then return none
    -- Mathlib's `irreducible_def` hides the value behind `wrapped`, and states it as a theorem.
    let isSealed := isOwn && definition.value.getUsedConstants.any fun used =>
      used.hasMacroScopes && used.eraseMacroScopes.componentsRev.head? == some `wrapped
    unless isSealed || (← isRecursiveDefinition info.name) do return definition.value.beta parameters
    unless isOwn do return (writtenValue env info.name).map (·.beta parameters)
    -- It may not terminate.
    if hasOwnSorry env info.name then return none
    let equation? := if isSealed then pure (some (info.name.appendAfter "_def")) else getUnfoldEqnFor? info.name
    let some equation ← equation? | return none
    let type := (← getConstInfo equation).instantiateTypeLevelParams (info.levelParams.map .param)
    let count := arity type
    let some (_, _, value) := (← instantiateForall type (parameters.extract 0 count)).eq? | return none
    return value.beta (parameters.extract count parameters.size)
  | .inductInfo type =>
    unless info.type.getForallBody.isProp && type.all.length == 1 do return none
    unless isStructure env info.name && !type.isRec do
      let (given, indices) := (parameters.extract 0 type.numParams, parameters.extract type.numParams parameters.size)
      let options ← type.ctors.toArray.mapM (provedBy · given indices)
      return some (options.pop.foldr mkOr (options.back?.getD (mkConst ``False)))
    -- A structure of proofs is their conjunction.
    forallTelescope (← instantiateForall (← getConstInfo type.ctors[0]!).type parameters) fun fields _ => do
      let some last := fields.back? | return mkConst ``True
      some <$> fields.pop.foldrM (init := ← inferType last) fun field rest => do
        mkAppM ``Exists #[← mkLambdaFVars #[field] rest]
  | _ => return none

/-- How to read a constant: its body, or for a user's type its constructors and fields. -/
def meaningOf (info : ConstantInfo) : ExportM (List (String × Json)) := do
  let env ← getEnv
  forallBoundedTelescope info.type (some (arity info.type)) fun parameters result => do
    if let some value ← valueOf info parameters then
      return [("parameters", .arr (← parameters.mapM bound)), ("result", ← child result),
        ("body", ← argument value result true), ("is_inductive", info matches .inductInfo _)]
    let .inductInfo type := info | return []
    if isLibrary env info.name || type.numIndices > 0 || type.all.length > 1 then return []
    let constructors := ("constructors", toJson (type.ctors.map Name.toString))
    if ← isEnumType info.name then return [constructors]
    let variables ← parameters.mapM bound
    let fields ← type.ctors.toArray.mapM fun constructor => do
      forallTelescope (← instantiateForall (← getConstInfo constructor).type parameters) fun fields _ => do
        if ← fields.anyM fun field => isAnySort <$> inferType field then throwError "a field may be a proposition"
        Json.arr <$> fields.mapM bound
    return [constructors, ("parameters", .arr variables),
      if isStructure env info.name && !type.isRec then ("fields", fields[0]!) else ("variants", .arr fields)]

/-- The fields that `action` gives, with its table, or else why it failed; and the constants in the table. -/
def tabulated (context : Context) (action : ExportM (List (String × Json))) : MetaM (List (String × Json) × Array Name) :=
  withCurrHeartbeats <| tryCatchRuntimeEx
    (do
      let (fields, table) ← (action.run context).run {}
      return (("nodes", .arr table.nodes) :: fields, table.constants))
    fun error => return ([("failure", .str (← error.toMessageData.toString))], #[])

abbrev Described := Json × Array Name

def described (isStandard : Name → Bool) (name : Name) (withMeaning : Bool) : MetaM Described := do
  let (env, info) := (← getEnv, ← getConstInfo name)
  let isOwn := !isLibrary env name
  let binders ← forallBoundedTelescope info.type (some (arity info.type)) fun parameters _ =>
    parameters.mapM fun parameter => do
      let declaration ← parameter.fvarId!.getDecl
      return (declaration.userName.eraseMacroScopes.toString (escape := false), declaration.binderInfo.isExplicit)
  let limit := if isOwn then largestTerm else largestLibraryTerm
  let (meaning, used) ← if withMeaning then tabulated { isStandard, limit, isDefinition := true } (meaningOf info) else pure ([], #[])
  let doc ← if isOwn then findDocString? env name else pure none
  let owner := (env.getProjectionFnInfo? name).map (·.ctorName.getPrefix) <|>
    (if let .ctorInfo constructor := info then some constructor.induct else none)
  let fields : List (String × Json) := [("name", shownName name), ("binders", toJson binders), ("is_own", isOwn),
    ("is_reducible", ← isReducible name), ("doc", doc.getD ""), ("owner", toJson (owner.map Name.toString))]
  return (Json.mkObj (fields ++ meaning), if isOwn then used ++ owner.toArray else used)

/-- The library's constants are described once for all the files that share their imports. -/
abbrev Memory := IO.Ref (Std.HashMap (Name × Bool) Described)

/-- Every constant under `roots`: all of the user's, and the library's to a fixed depth. -/
def describedUnder (isStandard : Name → Bool) (memory : Memory) (roots : Array Name) :
    MetaM (NameMap Json) := do
  let env ← getEnv
  let mut found : NameMap Json := {}
  let mut level := roots
  for depth in [0:libraryDepth + 1] do
    let mut next := #[]
    while !level.isEmpty do
      let name := level.back!
      level := level.pop
      if found.contains name then continue
      if isLibrary env name then
        let key := (name, decide (depth < libraryDepth))
        let (json, used) ← (← memory.get)[key]?.elim (described isStandard name key.2) pure
        memory.modify (·.insert key (json, used))
        (found, next) := (found.insert name json, next ++ used)
      else
        let (json, used) ← described isStandard name true
        (found, level) := (found.insert name json, level ++ used)
    level := next
  return found

def constantsUnder (isStandard : Name → Bool) (memory : Memory) (roots : Array Name) : MetaM Json :=
  toJson <$> describedUnder isStandard memory roots

def statementOf (isStandard : Name → Bool) (type : Expr) : MetaM (List (String × Json) × Array Name) :=
  tabulated { isStandard } do return [("body", ← child type)]

end Lemmalab
