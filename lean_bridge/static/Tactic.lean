namespace Lemmalab

/-- The goal as one proposition, under all that is in its context. -/
def closedGoal (goal : MVarId) : MetaM Expr := goal.withContext do
  unless ← isProp (← goal.getType) do throwError "the goal is not a proposition"
  let locals := (← getLCtx).foldl (init := #[]) fun found declaration =>
    if declaration.isImplementationDetail || declaration.isAuxDecl then found else found.push declaration.toExpr
  let mut closed ← instantiateMVars (← goal.getType)
  -- `mkForallFVars` would also rewrite any holes in the goal.
  for entry in locals.reverse do
    let declaration ← entry.fvarId!.getDecl
    let (type, body) := (← instantiateMVars declaration.type, closed.abstract #[entry])
    closed ← match ← isProp type, declaration.value? with
      | false, some value => pure (.letE declaration.userName type (← instantiateMVars value) body false)
      | _, _ => pure (.forallE declaration.userName type body declaration.binderInfo)
  if closed.hasExprMVar then throwError "the goal or its context still has a hole"
  return closed

def exportedGoal (goal : MVarId) : MetaM Json := do
  let isStandard := (instancesOf (← getEnv)).isStandard
  let (statement, roots) ← statementOf isStandard (← closedGoal goal)
  let constants ← constantsUnder isStandard (← IO.mkRef {}) roots
  let name : List (String × Json) := [("name", "goal"), ("doc", "")]
  return .arr #[Json.mkObj (name ++ statement), constants]

/-- An editor seldom has a Python environment on its PATH, so the one that wrote this file comes first. -/
def command : IO (String × Array String) := do
  if let some program ← IO.getEnv "LEMMALAB" then return (program, #[])
  if ← System.FilePath.pathExists python then return (python, #["-P", "-m", "lemmalab"])
  return ("lemmalab", #[])

/-- The exit status of `lemmalab goal`, and what it said. It is stopped if it hangs, or if the file is edited. -/
def asked (question : Json) (seconds : Nat) : CoreM (UInt32 × String) := do
  let (cmd, args) ← command
  let child ← IO.Process.spawn {
    cmd, args := args ++ #["goal", "--budget", toString seconds], stdin := .piped, stdout := .piped, stderr := .piped }
  let said ← IO.asTask child.stdout.readToEnd .dedicated
  let complained ← IO.asTask child.stderr.readToEnd .dedicated
  try
    discard (do child.stdin.putStrLn question.compress; child.stdin.flush : IO Unit).toBaseIO
    -- The search and the repairs each have `seconds`.
    let deadline := (← IO.monoMsNow) + (2 * seconds + 20) * 1000
    while !(← IO.hasFinished said) do
      Core.checkInterrupted
      if (← IO.monoMsNow) > deadline then throwError "the search did not end in time"
      IO.sleep 10
    return (← child.wait, (← IO.ofExcept said.get) ++ (← IO.ofExcept complained.get))
  finally
    unless ← IO.hasFinished said do child.kill

open Elab Tactic in
/--
Test the main goal under its hypotheses, and report the verdict with any counterexample.
The goal is left as it is. `lemmalab 60` allows 60 seconds in place of 10.
-/
elab "lemmalab" seconds:(ppSpace colGt num)? : tactic => do
  -- `lemmalab check` is reading this file, and has no use for the answer.
  if (← IO.getEnv "LEMMALAB_READING").isSome then return
  let goal ← getMainGoal
  try
    let question ← withoutModifyingState (exportedGoal goal)
    let (status, text) ← asked question (seconds.elim 10 (·.getNat))
    let text := "\n".intercalate ((text.splitOn "\n").filter (· != ""))
    if status == 0 || status == 3 then logInfo text else logWarning text
  catch error =>
    logWarning m!"lemmalab tested nothing: {error.toMessageData}"

end Lemmalab
