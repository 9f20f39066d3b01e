import LemmalabExport

/-!
Find the user's definitions that are definitionally equal to those of a reference module.

The reference is never imported, so its names may be the user's too, and neither text can change how the other
elaborates. Its definitions are unfolded, and each of its structures becomes the user's with the same fields.
-/

open Lean Meta

namespace Lemmalab

/-- For one pair, in the unit of `maxHeartbeats`. -/
def comparisonHeartbeats := 10000

structure Comparison where
  reference : NameMap ConstantInfo
  own : Array Name

/-- The state has the user's counterpart of each structure and constructor that was looked for. -/
abbrev CompareM := ReaderT Comparison (StateRefT (NameMap (Option Name)) MetaM)

/-- An error means no, as does a constant that the user has not imported. -/
def attempted (test : CompareM Bool) : CompareM Bool :=
  withTheReader Core.Context ({ · with maxHeartbeats := comparisonHeartbeats * 1000 }) <| withCurrHeartbeats <|
    -- Smart unfolding would leave a recursion on a variable folded.
    withOptions (smartUnfolding.set · false) <| withNewMCtxDepth <| tryCatchRuntimeEx test fun _ => pure false

def atFreshLevels (info : ConstantInfo) (e : Expr) : MetaM Expr := do
  return e.instantiateLevelParams info.levelParams (← mkFreshLevelMVarsFor info)

mutual

/-- A term of the reference, in the user's constants. -/
partial def translated (e : Expr) : CompareM Expr :=
  Core.transform e (post := fun part => do
    let reference := (← read).reference
    match part with
    | .const name levels =>
      let some info := reference.find? name | return .done part
      if let some value := info.value? (allowOpaque := true) then
        return .done (← translated (value.instantiateLevelParams info.levelParams levels))
      return .done (← mkConstWithFreshMVarLevels (← counterpart name))
    | .proj name index record =>
      unless reference.contains name do return .done part
      return .done (.proj (← counterpart name) index record)
    | _ => return .done part)

/-- Of a structure or of its constructor. -/
partial def counterpart (name : Name) : CompareM Name := do
  unless (← get).contains name do
    match (← read).reference.find? name with
    | some (.inductInfo { ctors := [constructor], .. }) => findStructure name constructor
    | some (.ctorInfo constructor) => discard (counterpart constructor.induct)
    | _ => pure ()
  let some (some own) := (← get).find? name | throwError "{name} has no counterpart"
  return own

partial def findStructure (name constructor : Name) : CompareM Unit := do
  let some (.ctorInfo wanted) := (← read).reference.find? constructor | return
  let fieldsOf (info : ConstructorVal) := info.type.getForallBinderNames.drop info.numParams
  for own in (← read).own do
    let .inductInfo { ctors := [ownConstructor], .. } ← getConstInfo own | continue
    let found ← getConstInfoCtor ownConstructor
    unless found.numParams == wanted.numParams && fieldsOf found == fieldsOf wanted do continue
    -- The type of a constructor ends in its structure.
    modify (·.insert name own |>.insert constructor ownConstructor)
    let isSame ← attempted do
      isDefEq (← atFreshLevels (.ctorInfo found) found.type) (← translated (← atFreshLevels (.ctorInfo wanted) wanted.type))
    if isSame then return
  modify (·.insert name none |>.insert constructor none)

end

def isEqual (own wanted : ConstantInfo) : CompareM Bool := attempted do
  if wanted matches .inductInfo _ then return (← counterpart wanted.name) == own.name
  unless own matches .defnInfo _ && wanted matches .defnInfo _ && arity own.type == arity wanted.type do return false
  let (ours, theirs) := (← mkConstWithFreshMVarLevels own.name, ← mkFreshLevelMVarsFor wanted)
  unless ← isDefEq (← inferType ours) (← translated (wanted.instantiateTypeLevelParams theirs)) do return false
  isDefEq (own.instantiateValueLevelParams! ours.constLevels!) (← translated (wanted.instantiateValueLevelParams! theirs))

/-- For each of the user's constants among `names`, the equal ones of the compiled module in `file`. -/
def equalTo (file : String) (names : Array Name) : MetaM Json := do
  let env ← getEnv
  let constants := (← readModuleData file).1.constants
  let reference : NameMap ConstantInfo := constants.foldl (fun found info => found.insert info.name info) {}
  -- What Lean makes beside a declaration is named under it.
  let declared := constants.filter fun info => !info.name.isInternalDetail && !reference.contains info.name.getPrefix
  let own := names.filter fun name => !isLibrary env name && !env.isProjectionFn name
  let search : CompareM (List (String × Json)) := own.toList.mapM fun name => do
    let equal ← declared.filterM (isEqual (← getConstInfo name))
    return (name.toString, toJson (equal.map (·.name.toString)))
  return Json.mkObj (← (search.run { reference, own }).run' {})

end Lemmalab
