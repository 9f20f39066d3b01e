import Lean

/-!
Decide whether compiled modules state our theorems, and which axioms their proofs rest on. The
protocol is `Lean.ask_each`'s.

Only Lean, Mathlib and Mathlib's dependencies are imported, and our statements are elaborated before
anything else is added. Any other module is read as data, so none of its syntax, instances, options
or code takes effect. What a theorem of it rests on is copied in through the kernel, which is the
replay that `leanchecker` does. A copy's name starts with the number of its module, so that modules
with clashing names can share one environment and Mathlib is loaded once.
-/

open Lean Meta

/-! ## Reading and replaying their modules -/

def libraryRoots : List Name :=
  [`Init, `Std, `Lean, `Lake, `Mathlib, `Batteries, `Aesop, `Qq, `Plausible, `ProofWidgets,
    `ImportGraph, `LeanSearchClient]

structure Compiled where
  /-- The first part of the names of its copies. -/
  tag : Name
  constants : Std.HashMap Name ConstantInfo
  /-- The declarations that its text names, in order. -/
  written : Array Name
  /-- Itself, then the modules outside the libraries that it imports, directly or not. -/
  scope : Array Name
  deriving Inhabited

structure Modules where
  theirs : Std.HashMap Name Compiled := {}
  libraries : NameSet := {}

def isTheirs (name : Name) : Bool := name.getRoot.toString.startsWith "lemmalab_module_"

def isImported (env : Environment) (name : Name) : Bool := (env.getModuleIdxFor? name).isSome

def asWritten (name : Name) : Name :=
  privateToUserName (if isTheirs name then name.replacePrefix name.getRoot .anonymous else name)

def compiledFile (path : SearchPath) (name : Name) : IO (Option System.FilePath) :=
  (path.map (modToFilePath · name "olean")).findM? (·.pathExists)

/-- A `module` is compiled to three files, and the last has everything. -/
def moduleData (file : System.FilePath) : IO ModuleData := do
  let others := #[OLeanLevel.server, .private].map (·.adjustFileName file)
  let some (data, _) := (← readModuleDataParts (#[file] ++ (← others.filterM (·.pathExists)))).back?
    | throw (.userError s!"cannot read {file}")
  return data

unsafe def writtenIn (data : ModuleData) : Array Name :=
  let entries := (data.entries.find? (·.1 == declRangeExt.name)).elim #[] (·.2)
  let ranges : Array (Name × DeclarationRanges) := unsafeCast entries
  (ranges.qsort (·.2.range.pos.line < ·.2.range.pos.line)).map (·.1)

unsafe def load (path : SearchPath) (name : Name) : StateRefT Modules IO Unit := do
  if (← get).theirs.contains name || (← get).libraries.contains name then return
  if libraryRoots.contains name.getRoot && (← compiledFile (← searchPathRef.get) name).isSome then
    return ← modify fun s => { s with libraries := s.libraries.insert name }
  let some file ← compiledFile path name | return
  let data ← moduleData file
  let module : Compiled := {
    tag := .mkSimple s!"lemmalab_module_{(← get).theirs.size}"
    constants := .ofList (data.constants.toList.map fun info => (info.name, info))
    written := writtenIn data
    scope := #[name] }
  modify fun s => { s with theirs := s.theirs.insert name module }
  let mut scope := module.scope
  for imported in data.imports do
    load path imported.module
    if let some below := (← get).theirs[imported.module]? then
      scope := scope ++ below.scope.filter (!scope.contains ·)
  modify fun s => { s with theirs := s.theirs.insert name { module with scope } }

def Compiled.copyName (module : Compiled) (name : Name) : Name := name.replacePrefix .anonymous module.tag

/-- The module that declares `name`, as seen from `module`. None stands for the libraries. -/
def Modules.home (modules : Modules) (module : Compiled) (name : Name) : Option Compiled :=
  module.scope.findSome? fun other => modules.theirs[other]?.filter (·.constants.contains name)

partial def renamed (rename : Name → Name) (e : Expr) : Expr :=
  e.replace fun
    | .const name levels => some (.const (rename name) levels)
    | .proj name i x => some (.proj (rename name) i (renamed rename x))
    | _ => none

/-- Have the kernel check and add a copy of `name`, after those of all that it uses. Recursors are
never copied: the kernel derives its own. -/
partial def replay (modules : Modules) (user : Compiled) (name : Name) (above : List Name := []) :
    CoreM Unit := do
  let some module := modules.home user name | return
  let copy := module.copyName name
  if (← getEnv).toKernelEnv.find? copy |>.isSome then return
  if above.contains copy then throwError "{name} depends on itself"
  let declared (name : Name) : CoreM ConstantInfo := do
    let some info := module.constants[name]? | throwError "{name} is missing"
    if info.isUnsafe || info.isPartial then throwError "{name} is unsafe"
    return info
  let copied (e : Expr) (own : List Name := []) : CoreM Expr := do
    let mut names : NameMap Name := {}
    for used in e.getUsedConstants do
      if let some home := modules.home module used then
        names := names.insert used (home.copyName used)
        unless own.contains used do replay modules module used (copy :: above)
    return renamed (e := e) fun name => (names.find? name).getD <|
      (modules.home module name).elim name (·.copyName name)
  let info ← declared name
  let (name, levelParams) := (copy, info.levelParams)
  match info with
  | .ctorInfo v => replay modules module v.induct (copy :: above)
  | .recInfo v => v.all.forM (replay modules module · (copy :: above))
  | .quotInfo _ => throwError "{info.name} redefines quotients"
  | .axiomInfo v => addDecl <| .axiomDecl { v with name, type := ← copied v.type }
  | .thmInfo v =>
    addDecl <| .thmDecl { name, levelParams, type := ← copied v.type, value := ← copied v.value }
  | .defnInfo v =>
    addDecl <| .defnDecl { v with name, type := ← copied v.type, value := ← copied v.value, all := [name] }
  | .opaqueInfo v =>
    addDecl <| .opaqueDecl { v with name, type := ← copied v.type, value := ← copied v.value, all := [name] }
  | .inductInfo v =>
    let types ← v.all.mapM fun member => do
      let .inductInfo type ← declared member | throwError "{member} is not an inductive type"
      let ctors ← type.ctors.mapM fun ctor => do
        return { name := module.copyName ctor, type := ← copied (← declared ctor).type v.all }
      return { name := module.copyName member, type := ← copied type.type, ctors }
    addDecl (.inductDecl levelParams v.numParams types false)

/-- The constants outside the libraries that `roots` rest on. -/
partial def support (env : Environment) (roots : Array Name) (found : NameSet := {}) : NameSet :=
  roots.foldl (init := found) fun found name =>
    if isImported env name || found.contains name then found else
    support env ((env.find? name).elim #[] (·.getUsedConstantsAsSet.toArray)) (found.insert name)

/-! ## Comparing two types

Definitions from outside the libraries are unfolded, and a structure stands for its namesake if their
fields agree. The types are walked side by side, and Lean's unifier is asked only where they part. That
keeps a failure quick, and says where it is. The kernel confirms an agreement.
-/

structure Difference where
  ours : String
  theirs : String
  oursAround : String
  theirsAround : String
  /-- The other file's definitions that were entered on the way, outermost first. -/
  inside : List String := []
  deriving ToJson

def shown (e : Expr) : MetaM String := do
  let e ← instantiateMVars e
  let copies := e.getUsedConstants.filter isTheirs
  let text := copies.foldl (fun text name => text.replace s!"{name.getRoot}." "")
    ((← ppExpr e).pretty 1000000)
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
    if isImported (← getEnv) name then return none
    let .defnInfo info ← getConstInfo name | return none
    return some ((info.value.instantiateLevelParams info.levelParams levels).beta e.getAppArgs, name)

partial def difference (a b : Expr) : MetaM (Option Difference) := do
  let a ← instantiateMVars a
  if a == b then return none
  if let some (a, _) ← opened a then return ← difference a b
  if let some (b, name) ← opened b then
    let entered := (name.map asWritten).toList.filter (!·.isInternalDetail)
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

def confirmedDifference (a b : Expr) : MetaM (Option Difference) := do
  if let some found ← difference a b then return found
  if Kernel.isDefEqGuarded (← getEnv) {} (← instantiateMVars a) b then return none
  let (ours, theirs) := (← shown a, ← shown b)
  return some { ours, theirs, oursAround := ours, theirsAround := theirs }

/-- Our definitions unfolded, and our structures replaced by their `twins`. -/
def translated (twins : List (Name × Name)) (e : Expr) : CoreM Expr := do
  let env ← getEnv
  let unfolded ← Core.transform e fun e => do
    let .const name levels := e.getAppFn | return .continue
    let some info := env.find? name | return .continue
    let some value := info.value? (allowOpaque := true) | return .continue
    if isImported env name then return .continue
    return .visit ((value.instantiateLevelParams info.levelParams levels).beta e.getAppArgs)
  return renamed (fun name => (twins.lookup name).getD name) unfolded

def structuresUnder (env : Environment) (type : Expr) : List (InductiveVal × ConstantInfo) :=
  (support env type.getUsedConstants).toList.filterMap fun name => do
    let .inductInfo info ← env.find? name | none
    let [ctor] := info.ctors | none
    return (info, ← env.find? ctor)

/-- The first difference, and whether ours holds in more universes. -/
def compared (ours theirs : ConstantInfo) : MetaM (Option Difference × Bool) := do
  let env ← getEnv
  let mut pairs := []
  for (s, c) in structuresUnder env ours.type do
    let isTwin := fun ((t, _) : InductiveVal × _) =>
      (asWritten t.name).components.getLast? == s.name.components.getLast? && t.numParams == s.numParams
    -- Two structures of ours must not become one.
    let free := (structuresUnder env theirs.type).filter fun (t, _) => pairs.all (·.2.1.name != t.name)
    if let some twin := free.find? isTwin then pairs := ((s, c), twin) :: pairs
  let twins := pairs.flatMap fun ((s, c), (t, d)) =>
    [(s.name, t.name), (c.name, d.name), (mkRecName s.name, mkRecName t.name)]
  let mut found := none
  for ((s, c), (t, d)) in pairs do
    for (x, y) in [(s.type, t.type), (c.type, d.type)] do
      if found.isNone then
        let x := x.instantiateLevelParams s.levelParams (t.levelParams.map .param)
        found := (← confirmedDifference (← translated twins x) y).map fun found =>
          { found with inside := toString (asWritten t.name) :: found.inside }
  let levels ← mkFreshLevelMVarsFor ours
  if found.isNone then
    found ← confirmedDifference (← translated twins (ours.instantiateTypeLevelParams levels)) theirs.type
  let levels ← levels.mapM instantiateLevelMVars
  return (found, levels.any (!·.isParam) || levels.eraseDups.length < levels.length)

/-! ## Questions -/

structure Candidate where
  name : String
  /-- Why the kernel refused it. -/
  refusal : Option String := none
  difference : Option Difference := none
  moreGeneral : Bool := false
  axioms : Array String := #[]
  hasOwnSorry : Bool := false
  /-- Of a disproof: it rests on the theorem that it opposes. -/
  isCircular : Bool := false
  deriving ToJson

def described (ours : Option ConstantInfo) (theirs : ConstantInfo) : MetaM Candidate := do
  let env ← getEnv
  let (difference, moreGeneral) ← ours.elim (pure (none, false)) (compared · theirs)
  let own := (support env #[theirs.name]).toList.filter (·.getRoot == theirs.name.getRoot)
  -- An axiom of theirs must not pass for Lean's of the same name.
  let axioms := (← collectAxioms theirs.name).map fun name =>
    let isRedeclared := isTheirs name && isImported env (asWritten name)
    toString (asWritten name) ++ if isRedeclared then " (redeclared)" else ""
  let hasOwnSorry := own.any fun name => (env.find? name).any (·.getUsedConstantsAsSet.contains ``sorryAx)
  return { name := toString (asWritten theirs.name), difference, moreGeneral, axioms, hasOwnSorry }

/-- Whether `short` has only binders that `long` starts with, and then `False`. -/
partial def isContradictionIn (long short : Expr) : MetaM Bool := do
  match long.consumeMData, short.consumeMData with
  | .letE _ _ value body _, short => isContradictionIn (body.instantiate1 value) short
  | long, .letE _ _ value body _ => isContradictionIn long (body.instantiate1 value)
  | .forallE name s x kind, .forallE _ t y _ =>
    if (← confirmedDifference s t).isSome then return false
    withLocalDecl name kind t fun v => isContradictionIn (x.instantiate1 v) (y.instantiate1 v)
  | _, short => return short.isFalse

/-- A theorem that negates `original` in some universe, or else derives `False` from its hypotheses in
all. Every `sorry` outside the libraries is its own, as the user's other theorems may be false too. -/
def opposing (original theirs : ConstantInfo) (isVacuous : Bool) : MetaM Candidate := do
  let env ← getEnv
  let levels ← mkFreshLevelMVarsFor original
  let type := original.instantiateTypeLevelParams levels
  let difference ← if !isVacuous then confirmedDifference (mkNot type) theirs.type else
    if ← isContradictionIn type theirs.type then pure none else confirmedDifference (mkConst ``False) theirs.type
  let levels ← levels.mapM instantiateLevelMVars
  let used := (support env #[theirs.name]).toList.filterMap fun name => (env.find? name).map (·.getUsedConstantsAsSet)
  return { ← described none theirs with
    difference
    moreGeneral := isVacuous && (levels.any (!·.isParam) || levels.eraseDups.length < levels.length)
    hasOwnSorry := used.any (·.contains ``sorryAx)
    isCircular := used.any (·.contains original.name) }

structure Question where
  module : String
  /-- The name that their theorem should have. -/
  name : String
  /-- Whether theorems of other namespaces are compared too, and failing those, theorems of any name. -/
  orNamesakes : Bool
  orAny : Bool
  /-- Our definitions and last our theorem, each as its name and its text. With none, no type is compared. -/
  units : Array (String × String)
  imports : Array String
  /-- The theorem, in the module or its imports, that this one disproves or shows to be vacuous. -/
  opposes : Option String
  isVacuous : Bool
  deriving FromJson

structure Request where
  libraryPath : List System.FilePath
  modulePath : List System.FilePath
  items : Array Question
  deriving FromJson

def candidates (module : Compiled) (question : Question) : Array Name :=
  let wanted := question.name.toName
  let exact := if module.constants.contains wanted then #[wanted]
    else module.written.filter (privateToUserName · == wanted)
  let stated := module.written.filter fun name =>
    (module.constants[name]?.any (· matches .thmInfo _ | .axiomInfo _)) &&
      !(module.constants[name]?.bind (·.value? true)).any (·.getLambdaBody.isProj)
  let namesakes := stated.filter fun name =>
    question.orNamesakes && name.components.getLast? == wanted.components.getLast?
  if (exact ++ namesakes).isEmpty && question.orAny then stated else exact ++ namesakes

/-- A checked copy of the theorem that the user calls `name`, or else the libraries' theorem. -/
def opposed (modules : Modules) (module : Compiled) (name : Name) : MetaM ConstantInfo := do
  let own := if (modules.home module name).isSome then none else module.written.find? (privateToUserName · == name)
  let name := own.getD name
  replay modules module name
  getConstInfo ((modules.home module name).elim name (·.copyName name))

def judged (modules : Modules) (question : Question) : MetaM (Array Candidate) := do
  let some module := modules.theirs[question.module.toName]? | throwError "Lean wrote no compiled module"
  let ours ← question.units.back?.mapM (getConstInfo ·.1.toName)
  (candidates module question).mapM fun name => withCurrHeartbeats do
    let before ← getEnv
    let refusal ← tryCatchRuntimeEx (do replay modules module name; return none) fun error =>
      some <$> error.toMessageData.toString
    if refusal.isSome then
      -- `addDecl` leaves an axiom in the place of what it refuses.
      setEnv before
      let untagged := modules.theirs.fold (fun text _ m => text.replace s!"{m.tag}." "")
      return { name := toString (asWritten name), refusal := refusal.map untagged }
    withTheReader Core.Context ({ · with currNamespace := (asWritten name).getPrefix }) do
      let theirs ← getConstInfo (module.copyName name)
      let some original := question.opposes | described ours theirs
      opposing (← opposed modules module original.toName) theirs question.isVacuous

/-- The environment with our statements, and the errors of each. -/
def stated (env : Environment) (questions : Array Question) :
    IO (Environment × Std.HashMap String (Array String)) := do
  let mut (env, errors) := (env, ({} : Std.HashMap String (Array String)))
  for (name, text) in questions.flatMap (·.units) do
    unless errors.contains name do
      let (next, log) ← Elab.process text env (Options.empty.setBool `autoImplicit false) name
      env := next
      errors := errors.insert name (← (log.toArray.filter (·.severity == .error)).mapM (·.data.toString))
  return (env, errors)

unsafe def main (arguments : List String) : IO Unit := do
  let request : Request ← IO.ofExcept (Json.parse (← IO.FS.readFile arguments[0]!) >>= fromJson?)
  let answers ← IO.FS.Handle.mk arguments[1]! .write
  let answer (value : Json) := do answers.putStrLn value.compress; answers.flush
  searchPathRef.modify (· ++ request.libraryPath)
  let (_, modules) ← (request.items.forM (load request.modulePath ·.module.toName)).run {}
  let imports := #[`Init] ++ request.items.flatMap (·.imports.map (·.toName)) ++ modules.libraries.toArray
  enableInitializersExecution
  let env ← importModules (imports.map ({ module := · })) {} (leakEnv := true) (loadExts := true)
  let mut (env, errors) ← stated (env.setMainModule `LemmalabStatements) request.items
  answer "ready"
  -- The caller's time limit bounds the kernel, whose work on a proof no fixed count would suit.
  let options := maxRecDepth.set (maxHeartbeats.set {} 0) 100000
  let context : Core.Context := { fileName := "", fileMap := default, options, maxRecDepth := 100000 }
  for question in request.items do
    try
      if let some error := (question.units.flatMap (errors.getD ·.1 #[]))[0]? then
        throw (.userError s!"lemmalab's own statement does not elaborate: {error}")
      let (found, state) ← (judged modules question).run'.toIO context { env }
      env := state.env
      answer (toJson found)
    catch error => answer (toString error)
