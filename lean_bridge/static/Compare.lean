import Lean

/-!
Compare the type of a theorem of the current file with that of an imported one.

Definitions from outside Lean and Mathlib are unfolded, and a structure stands for its namesake if
their fields agree. The types are walked side by side, and Lean's unifier is asked only where they
part. That keeps a failure quick, and says where it is.
-/

open Lean Meta

namespace LemmalabCompare

structure Difference where
  ours : String
  theirs : String
  oursAround : String
  theirsAround : String
  /-- The other file's definitions that were entered on the way, outermost first. -/
  inside : List String := []
  deriving ToJson

def isOurs (env : Environment) (name : Name) : Bool :=
  (env.getModuleIdxFor? name).isNone

def isLibrary (env : Environment) (name : Name) : Bool :=
  (env.getModuleIdxFor? name).any fun index =>
    [`Init, `Std, `Lean, `Batteries, `Mathlib].contains env.header.moduleNames[index.toNat]!.getRoot

def shown (e : Expr) : MetaM String := do
  let text := (← ppExpr (← instantiateMVars e)).pretty 1000000
  return if text.length > 300 then s!"{text.take 300} …" else text

def unifies (a b : Expr) : MetaM Bool :=
  withTheReader Core.Context ({ · with maxHeartbeats := 20000000 }) <| withCurrHeartbeats do
    withOptions (·.setBool `smartUnfolding false) do
      tryCatchRuntimeEx (isDefEq a b) fun _ => pure false

def atLeaf (a b : Expr) : MetaM (Option Difference) := do
  if ← unifies a b then return none
  let (ours, theirs) := (← shown a, ← shown b)
  return some { ours, theirs, oursAround := ours, theirsAround := theirs }

/-- Show a difference within the enclosing terms, for as long as they are short. -/
def widened (a b : Expr) (found : Difference) : MetaM Difference := do
  let (oursAround, theirsAround) := (← shown a, ← shown b)
  if max oursAround.length theirsAround.length > 90 || oursAround == theirsAround then return found
  if found.ours == found.theirs then
    return { found with ours := oursAround, theirs := theirsAround, oursAround, theirsAround }
  return { found with oursAround, theirsAround }

/-- One step that changes no meaning, with the name of the definition that it opens. -/
def opened (e : Expr) : MetaM (Option (Expr × Option Name)) := do
  match e with
  | .mdata _ body => return some (body, none)
  | .letE _ _ value body _ => return some (body.instantiate1 value, none)
  | _ =>
    if e.isHeadBetaTarget then return some (e.headBeta, none)
    let .const name levels := e.getAppFn | return none
    if isLibrary (← getEnv) name then return none
    let .defnInfo info ← getConstInfo name | return none
    return some ((info.value.instantiateLevelParams info.levelParams levels).beta e.getAppArgs, name)

partial def difference (a b : Expr) : MetaM (Option Difference) := do
  let a ← instantiateMVars a
  if a == b then return none
  if let some (a, _) ← opened a then return ← difference a b
  if let some (b, name) ← opened b then
    let entered := (name.map privateToUserName).toList.filter (!·.isInternalDetail)
    return (← difference a b).map fun found => { found with inside := entered.map toString ++ found.inside }
  if (← isProof a) && (← isProof b) then return none
  match a, b with
  | .forallE _ s x _, .forallE name t y kind | .lam _ s x _, .lam name t y kind =>
    if let some found ← difference s t then return found
    withLocalDecl name kind t fun v => difference (x.instantiate1 v) (y.instantiate1 v)
  | .proj _ i x, .proj _ j y => if i == j then difference x y else atLeaf a b
  | .app .., .app .. =>
    let (xs, ys) := (a.getAppArgs, b.getAppArgs)
    let (f, g) := (a.getAppFn, b.getAppFn)
    if xs.size != ys.size || f.constName? != g.constName? then return ← atLeaf a b
    if let some found ← difference f g then return some (← widened a b found)
    let parameters := (← getFunInfoNArgs g ys.size).paramInfo
    for x in xs, y in ys, i in [0:ys.size] do
      -- Two routes to one instance look nothing alike.
      let isInstance := parameters[i]?.any (·.isInstImplicit)
      if let some found ← if isInstance then atLeaf x y else difference x y then
        return some (← widened a b found)
    return none
  | _, _ => atLeaf a b

/-- The constants that a type rests on, as far as Lean and Mathlib. -/
partial def support (env : Environment) (e : Expr) (found : Array Name := #[]) : Array Name :=
  e.getUsedConstants.foldl (init := found) fun found name =>
    if isLibrary env name || found.contains name then found else
    match env.find? name with
    | some (.defnInfo info) => support env info.value (support env info.type (found.push name))
    | some (.inductInfo info) =>
      info.ctors.foldl (fun found c => support env (.const c []) found) (found.push name)
    | some info => support env info.type (found.push name)
    | none => found

/-- Our definitions unfolded, and our structures replaced by their `twins`. -/
def translated (twins : List (Name × Name)) (e : Expr) : MetaM Expr := do
  let env ← getEnv
  let twin (name : Name) := (twins.lookup name).getD name
  let e ← deltaExpand e fun name =>
    isOurs env name && twin name == name && (env.find? name).any (· matches .defnInfo _)
  Core.transform e (post := fun
    | .const name levels => return .done (.const (twin name) levels)
    | .proj name i x => return .done (.proj (twin name) i x)
    | e => return .done e)

def compare (ours theirs : ConstantInfo) : MetaM Json := do
  let env ← getEnv
  let structures (info : ConstantInfo) := (support env info.type).toList.filter (isStructure env)
  let pairs := (structures ours).filterMap fun s =>
    ((structures theirs).find? (·.getString! == s.getString!)).map (s, ·)
  let constructors := pairs.map fun (s, t) => (getStructureCtor env s, getStructureCtor env t)
  let fields (s : Name) := (getStructureFields env s).toList.filterMap (getProjFnForField? env s)
  let twins := pairs ++ constructors.map (fun (c, d) => (c.name, d.name))
    ++ pairs.flatMap fun (s, t) => (fields s).zip (fields t)
  let levels ← mkFreshLevelMVarsFor ours
  let mut found := none
  for (c, d) in constructors do
    if found.isNone then
      let type := c.type.instantiateLevelParams c.levelParams (d.levelParams.map .param)
      found := (← difference (← translated twins type) d.type).map fun found =>
        { found with inside := toString d.induct :: found.inside }
  if found.isNone then
    found ← difference (← translated twins (ours.instantiateTypeLevelParams levels)) theirs.type
  let levels ← levels.mapM instantiateLevelMVars
  return json% {
    name: $(toString (privateToUserName theirs.name)),
    difference: $found,
    moreGeneral: $(levels.any (!·.isParam) || levels.eraseDups.length < levels.length)
  }

/-- The theorems that a module states, in order. -/
def theoremsOf (module : Name) : MetaM (Array ConstantInfo) := do
  let env ← getEnv
  let some index := env.getModuleIdx? module | return #[]
  let stated ← env.header.moduleData[index.toNat]!.constNames.filterMapM fun name => do
    let some info := env.find? name | return none
    let some range ← findDeclarationRanges? name | return none
    let isStated := (info matches .thmInfo _ | .axiomInfo _) && !(← isProjectionFn name)
    return if isStated then some (range.range.pos.line, info) else none
  return (stated.qsort (·.1 < ·.1)).map (·.2)

/-- Compare `ours` with the theorems of `module` whose names end in `short`, or failing that and if
`orAny`, with all of them. -/
def report (ours module : Name) (short : String) (orAny : Bool) : MetaM Unit := do
  let all ← theoremsOf module
  let namesakes := all.filter (·.name.getString! == short)
  let candidates := if namesakes.isEmpty && orAny then all else namesakes
  let ours ← getConstInfo ours
  let results ← candidates.mapM fun theirs => withCurrHeartbeats <|
    withTheReader Core.Context ({ · with currNamespace := (privateToUserName theirs.name).getPrefix }) <|
      compare ours theirs
  logInfo (Json.arr results).compress

end LemmalabCompare
