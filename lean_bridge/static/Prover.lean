import LemmalabRead

/-!
Run tactics on goals, for the search for a disproof. Each line of standard input is a request, and
gets one line of JSON after `mark`. Goals are known by number and are never used up, so that the
caller can backtrack.

The user's code runs in this process, so nothing that it says counts as a proof. `Judge.lean`
decides that, from the file that is written.
-/

open Lean Meta Elab

namespace Lemmalab

def mark := "lemmalab: "

structure Goal where
  core : Core.State
  terms : Meta.State
  id : MVarId

/-- One file, after its last command. -/
structure Session where
  state : Command.State
  isStandard : Name → Bool
  memory : Memory
  goals : IO.Ref (Array Goal)

def Session.run {α} (session : Session) (action : TermElabM α) (heartbeats : Nat := 0) (start : Option Goal := none)
    (cancelTk? : Option IO.CancelToken := none) : IO α := do
  let scope := session.state.scopes.head!
  let options := Elab.async.set (maxHeartbeats.set scope.opts heartbeats) false
  let context : Core.Context := {
    fileName := "", fileMap := default, options, openDecls := scope.openDecls, cancelTk?
    maxRecDepth := maxRecDepth.get options, maxHeartbeats := heartbeats * 1000 }
  let core := start.elim { env := session.state.env } (·.core)
  let terms : Term.Context := { errToSorry := false, declName? := `lemmalab_disproof }
  return (← (action.run' terms).toIO context core {} (start.elim {} (·.terms))).1

def parsed (category : Name) (text : String) : CoreM Syntax := do
  ofExcept (Parser.runParserCategory (← getEnv) category text)

/-- The libraries, with the packages of tactics that Mathlib brings along. -/
def isDependency (module : Name) : Bool :=
  isLibraryModule module || [`Aesop, `Qq, `Plausible, `ProofWidgets, `ImportGraph, `LeanSearchClient].contains module.getRoot

def isOwn (env : Environment) (name : Name) : Bool :=
  (env.getModuleIdxFor? name).all fun index => !isDependency env.header.modules[index.toNat]!.module

/-- The user's constants among `roots`, and those that they rest on. -/
partial def ownUnder (env : Environment) (roots : Array Name) (found : Array Name := #[]) : Array Name :=
  roots.foldl (init := found) fun found name =>
    if !isOwn env name || found.contains name then found else
    ownUnder env ((env.find? name).elim #[] (·.getUsedConstantsAsSet.toArray)) (found.push name)

def isUnproved (env : Environment) (roots : Array Name) : Bool :=
  (ownUnder env roots).any fun name => (env.find? name).any fun info =>
    info.isAxiom || info.getUsedConstantsAsSet.contains ``sorryAx

/-! ## Describing a goal -/

def headOf (e : Expr) : MetaM String := do
  match e.cleanupAnnotations.headBeta with
  | .forallE _ domain _ _ => return if ← isProp domain then "→" else "∀"
  | .letE .. => return "let"
  | .sort level => return if level.isZero then "Prop" else "Type"
  | e => return e.getAppFn.constName?.elim "" toString

/-- The type that a quantifier ranges over, or that a relation compares. -/
def subjectOf (e : Expr) : MetaM String := do
  let type := if e.isForall then some e.bindingDomain! else e.getAppArgs[0]?
  type.elim (pure "") fun type => do headOf (← whnfR type)

/-- It is from `Helpers.lean`, whose lemmas say all that is needed of it. -/
def isHelper (name : Name) : Bool := (`Disproof).isPrefixOf (privateToUserName name)

def isOwnDefinition (name : Name) : MetaM Bool := do
  let env ← getEnv
  return (env.find? name).any (·.isDefinition) && !(← isInstance name) && !env.isProjectionFn name && !isHelper name &&
    !(privateToUserName name).isInternalDetail && !isAuxRecursor env name && !isMatcherCore env name

/-- Of a proposition that is a structure. -/
def fieldsOf (env : Environment) (claim : Expr) : Array String :=
  (claim.getAppFn.constName?.bind (getStructureInfo? env)).elim #[] (·.fieldNames.map toString)

def summary (goal : MVarId) : MetaM (List (String × Json)) := goal.withContext do
  let (env, type) := (← getEnv, (← instantiateMVars (← goal.getType)).cleanupAnnotations.headBeta)
  let denied ← if let some (_, x, y) := type.ne? then some <$> mkEq x y else pure type.not?
  let claim := (denied.getD type).cleanupAnnotations.headBeta
  let locals ← (← getLocalHyps).mapM fun h => do instantiateMVars (← inferType h)
  let roots := (locals.push type).flatMap (·.getUsedConstants)
  let definitions ← (ownUnder env roots).filterM isOwnDefinition
  let parts := (ownUnder env roots).filter fun name => (env.find? name).any (·.isDefinition)
  let constants := roots ++ parts.flatMap fun name => (env.find? name).elim #[] (·.getUsedConstantsAsSet.toArray)
  let variables ← (← getLCtx).foldlM (init := #[]) fun found declaration => do
    if declaration.userName.hasMacroScopes || (← isProp declaration.type) then return found
    return found.push (toString declaration.userName, ← headOf declaration.type)
  let rules ← (← getLCtx).foldlM (init := #[]) fun found declaration => do
    let type ← instantiateMVars declaration.type
    if declaration.userName.hasMacroScopes || !(← isProp type) || (← headOf type) != "∀" then return found
    return found.push (toString declaration.userName, ← subjectOf type.cleanupAnnotations.headBeta)
  return [
    ("is_large", (type.find? fun e => e.isAppOfArity ``Fin 1 && e.appArg!.nat?.any (· > 16)).isSome),
    ("rules", toJson rules), ("fields", toJson (fieldsOf env claim)),
    ("variables", toJson variables), ("context", toString (hash (locals.push type))),
    ("text", (← ppExpr type).pretty 1000000), ("tag", toString (← goal.getTag)), ("is_negated", denied.isSome),
    ("head", ← headOf claim), ("subject", ← subjectOf claim), ("is_closed", (← getLCtx).isEmpty),
    ("has_hypotheses", ← locals.anyM isProp), ("is_class", (← isClass? type).isSome),
    ("constants", toJson ((NameSet.ofArray constants).toArray.map (toString ∘ privateToUserName))),
    ("definitions", toJson (← definitions.mapM fun name => toString <$> unresolveNameGlobal name))]

/-- Each goal is kept apart, with the earlier ones that it mentions taken as proved. -/
def Session.keep (session : Session) (goals : List MVarId) : MetaM Json := do
  let mut described := #[]
  for goal in goals do
    unless ← goal.withContext (goal.getType >>= isProp) do throwError "a value is left open"
    let number := (← session.goals.get).size
    let fields ← summary goal
    session.goals.modify (·.push { core := ← getThe Core.State, terms := ← get, id := goal })
    described := described.push (Json.mkObj (("number", toJson number) :: fields))
    goal.admit (synthetic := false)
  return .arr described

/-! ## Requests -/

/-- Heartbeats count allocations, so work that allocates little needs a clock as well. -/
def within {α} (seconds : Nat) (action : IO.CancelToken → IO α) : IO α := do
  let (token, deadline) := (← IO.CancelToken.new, (← IO.monoMsNow) + 1000 * seconds)
  discard <| IO.asTask (prio := .dedicated) do
    while !(← token.isSet) && (← IO.monoMsNow) < deadline do IO.sleep 100
    token.set
  try action token finally token.set

/-- The goal with the lemmas that were declared since it was made, unless it needs what a tactic added. -/
def Session.update (session : Session) (goal : Goal) : IO Goal := session.run (start := goal) do
  let statement ← goal.id.withContext do instantiateMVars (← mkForallFVars (← getLCtx).getFVars (← goal.id.getType))
  let env := session.state.env
  return if statement.getUsedConstants.all env.contains then { goal with core := { goal.core with env, cache := {} } } else goal

def Session.tactic (session : Session) (goal : Goal) (text : String) (heartbeats seconds : Nat) : IO Json := do
  let before ← IO.getNumHeartbeats
  let attempt : TermElabM (List MVarId) := do
    Core.resetMessageLog
    let block ← parsed `tactic ("(\n" ++ text ++ ")")
    let goals ← Tactic.run goal.id (Tactic.withoutRecover (Tactic.evalTactic block))
    let proof ← instantiateMVars (.mvar goal.id)
    if (← Core.getMessageLog).hasErrors || proof.hasSyntheticSorry then throwError "it reported an error"
    if isUnproved (← getEnv) proof.getUsedConstants then throwError "it rests on a sorry or an axiom of the file"
    return goals
  let outcome ← within seconds fun token => session.run (start := goal) (heartbeats := heartbeats) (cancelTk? := token) <| tryCatchRuntimeEx
    (return ("goals", ← session.keep (← attempt)))
    fun error => return ("error", ← error.toMessageData.toString)
  return Json.mkObj [outcome, ("heartbeats", toJson (((← IO.getNumHeartbeats) - before) / 1000))]

def resolved (name : String) : CoreM (Option Name) := do
  return ((← resolveGlobalName (rootNamespace ++ name.toName)).find? (·.2.isEmpty)).map (·.1)

def freshName (name : Name) (suffix : String) : CoreM String := do
  let mut name := (privateToUserName name).appendAfter suffix
  while (← resolved name.toString).isSome do name := name.appendAfter "'"
  return name.toString

/-- That the theorem fails for the smallest types: `Type u` needs u = 0, and `Sort u` needs u = 1. -/
def negation (info : ConstantInfo) : MetaM (String × Expr) := do
  let levels := info.levelParams.map fun u => if (info.type.find? (· == .sort (.param u))).isSome then 1 else 0
  let written := if levels.isEmpty then "" else ".{" ++ ", ".intercalate (levels.map toString) ++ "}"
  let text := s!"{← freshName info.name "_false"} : ¬ type_of% @{← unresolveNameGlobal info.name}{written}"
  return (text, mkNot (info.instantiateTypeLevelParams (levels.map Level.ofNat)))

def concludingFalse : Expr → Expr
  | .forallE name type body brackets => .forallE name type (concludingFalse body) brackets
  | .letE name type value body flag => .letE name type value (concludingFalse body) flag
  | .mdata _ body => concludingFalse body
  | _ => mkConst ``False

/-- That its hypotheses imply `False`, in the plainest text that Lean reads back as the same type. -/
def contradiction (info : ConstantInfo) (declared : List Name) : TermElabM (String × Expr) := do
  let type := concludingFalse info.type
  let levels := info.levelParams.filter (!declared.contains ·)
  let written := if levels.isEmpty then "" else ".{" ++ ", ".intercalate (levels.map toString) ++ "}"
  for flags in [[], [`pp.funBinderTypes, `pp.numericTypes, `pp.coercions.types, `pp.proofs]] do
    let shown ← withOptions (flags.foldl (·.setBool · true)) (ppExpr type)
    let text := (Std.Format.nest 4 shown).pretty 100 4 4
    let isSame ← Term.withLevelNames info.levelParams <| try
      withReducibleAndInstances (isDefEq (← Term.elabTermAndSynthesize (← parsed `term text) none) type)
    catch _ => pure false
    if isSame then return (s!"{← freshName info.name "_vacuous"}{written} :\n    {text}", type)
  throwError "its hypotheses do not print faithfully"

def Session.start (session : Session) (name : String) (isVacuous : Bool) : IO Json := session.run do
  let some name ← resolved name | throwError "there is no theorem {name}"
  let info ← getConstInfo name
  let (signature, type) ← if isVacuous then contradiction info session.state.scopes.head!.levelNames else negation info
  let goals ← session.keep [(← mkFreshExprSyntheticOpaqueMVar type).mvarId!]
  return Json.mkObj [("signature", signature), ("goals", goals)]

def claimOf (goal : Goal) : MetaM Expr := return (← instantiateMVars (← goal.id.getType)).cleanupAnnotations

def opposite (claim : Expr) : Expr := claim.not?.getD (mkNot claim)

/-- `norm_num` builds the instance of a numeral by hand, and the reader would not know that one. -/
def withPlainNumerals (e : Expr) : MetaM Expr := Meta.transform e fun e => do
  let_expr OfNat.ofNat type number _ := e | return .continue
  let .some found ← trySynthInstance (mkApp2 (mkConst ``OfNat e.getAppFn.constLevels!) type number) | return .done e
  return .done (mkApp e.appFn! found)

/-- What the goal denies, as a theorem for the reader: a counterexample to that is a way to the goal. -/
def Session.exported (session : Session) (goal : Goal) (isOpposed : Bool) : IO Json :=
  session.run (start := goal) <| goal.id.withContext do
  let claim ← claimOf goal
  let claim ← if !isOpposed then pure claim else match_expr claim with
    | Exists type predicate =>
      let name := if predicate.isLambda then predicate.bindingName! else `x
      withLocalDeclD name type fun x => mkForallFVars #[x] (mkNot (predicate.beta #[x]))
    | _ => pure (opposite claim)
  let whole ← withPlainNumerals (← instantiateMVars (← mkForallFVars (← getLCtx).getFVars claim))
  let (statement, roots) ← statementOf session.isStandard whole
  let name : List (String × Json) := [("name", "goal"), ("doc", "")]
  return Json.mkObj [("theorem", Json.mkObj (name ++ statement)),
    ("constants", ← constantsUnder session.isStandard session.memory roots)]

def Session.answer (session : Session) (request : Json) : IO Json := do
  let field {α} [FromJson α] (key : String) : IO α := IO.ofExcept (request.getObjValAs? α key)
  let goal : IO Goal := do
    let some goal := (← session.goals.get)[(← field "goal" : Nat)]? | throw (.userError "no such goal")
    return goal
  match (← field "ask" : String) with
  | "start" => session.start (← field "name") (← field "is_vacuous")
  | "tactic" => session.tactic (← session.update (← goal)) (← field "text") (← field "heartbeats") (← field "seconds")
  | "export" => session.exported (← goal) (← field "is_opposed")
  | "opposite" => session.run (start := ← goal) do
    let opposed ← mkFreshExprSyntheticOpaqueMVar (opposite (← claimOf (← goal)))
    return Json.mkObj [("goals", ← session.keep [opposed.mvarId!])]
  | _ => session.run do
    let names : Array String ← field "names"
    let shown ← names.mapM fun name => do (← resolved name).mapM fun name => toString <$> unresolveNameGlobal name
    return Json.mkObj [("names", toJson shown)]

/-- The commands that end a file's sections, and keep its unproved lemmas from `simp`. -/
def closing (state : Command.State) : String := Id.run do
  let ends := state.scopes.dropLast.map fun scope =>
    if scope.header.isEmpty then "end" else s!"end {Name.mkSimple scope.header}"
  let env := state.env
  let imported := (env.header.moduleNames.zip env.header.moduleData).flatMap fun (module, data) =>
    if isDependency module then #[] else data.constNames
  let own := env.constants.foldStage2 (fun names name _ => names.push name) imported
  let unproved := own.filter fun name => (simpExtension.getState env).isLemma (.decl name) && isUnproved env #[name]
  let names := " ".intercalate ((unproved.map shownName).qsort (· < ·)).toList
  return "\n".intercalate (ends ++ if unproved.isEmpty then [] else [s!"attribute [-simp] {names}"])

def requireNoError (messages : MessageLog) : IO Unit := do
  if let some error := messages.toList.find? (·.severity == .error) then throw (.userError (← error.data.toString))

def processed (text : String) (position : Parser.ModuleParserState) (state : Command.State) : IO Command.State := do
  let state := (← IO.processCommands (Parser.mkInputContext text "") position { state with messages := {} }).commandState
  requireNoError state.messages
  return state

def opened (imported : Environment) (memory : Memory) (request : Json) : IO (Session × Json) := do
  let text ← IO.ofExcept (request.getObjValAs? String "text")
  let options ← withSettings (← IO.ofExcept (request.getObjValAs? _ "options"))
  let (_, position, _) ← Parser.parseHeader (Parser.mkInputContext text "")
  let state ← processed text position (Command.mkState (imported.setMainModule `Disproofs) {} options)
  let ending := closing state
  let state ← processed ending {} state
  let session := { state, memory, isStandard := (instancesOf state.env).isStandard, goals := ← IO.mkRef #[] }
  return (session, Json.mkObj [("closing", ending)])

/-- The first request opens a file, whose imports all later files share. -/
unsafe def serve : IO Unit := do
  let (input, output) := (← IO.getStdin, ← IO.getStdout)
  let memory : Memory ← IO.mkRef {}
  let (imported, session) := (← IO.mkRef (none : Option Environment), ← IO.mkRef (none : Option Session))
  let answered (line : String) : IO Json := do
    let request ← IO.ofExcept (Json.parse line)
    let ask ← IO.ofExcept (request.getObjValAs? String "ask")
    unless ask == "open" do
      let some current ← session.get | throw (.userError "no file is open")
      unless ask == "declare" do return ← current.answer request
      let state ← processed (← IO.ofExcept (request.getObjValAs? String "text")) {} current.state
      session.set (some { current with state })
      return Json.mkObj []
    if (← imported.get).isNone then
      let context := Parser.mkInputContext (← IO.ofExcept (request.getObjValAs? String "text")) ""
      enableInitializersExecution
      let (env, messages) ← processHeader (← Parser.parseHeader context).1 {} {} context (leakEnv := true)
      requireNoError messages
      imported.set env
    let some env ← imported.get | throw (.userError "nothing is imported")
    let (current, answer) ← opened env memory request
    session.set current
    return answer
  repeat
    let line ← input.getLine
    if line.isEmpty then break
    let answer ← try answered line catch error => pure (Json.mkObj [("error", toString error)])
    output.putStrLn s!"\n{mark}{answer.compress}"
    output.flush
  IO.Process.exit 0

end Lemmalab
