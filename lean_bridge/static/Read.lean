import LemmalabEqual

/-!
Elaborate files that share their imports, or import compiled modules, and export their theorems.

`main` takes a JSON file of jobs. It prints `finished` after the imports, and again after each job. The answer is in the
job's `out`, unless its file has other imports than the first one has.
-/

open Lean Meta Elab

namespace Lemmalab

structure Job where
  /-- A source file's text, or else `module` is compiled already. -/
  text : Option String
  module : List String
  /-- The file of a compiled module, with whose definitions the user's are compared. -/
  reference : Option String
  out : String
  deriving FromJson

def Job.name (job : Job) : Name := job.module.foldl .str .anonymous

structure Request where
  jobs : Array Job
  /-- Lean's options, as the project sets them. -/
  options : Array (String × String)
  deriving FromJson

def finished := "lemmalab: finished"

def theoremOf (isStandard : Name → Bool) (name : Name) : MetaM (Option (Json × Array Name)) := do
  let env ← getEnv
  let some info := env.find? name | return none
  unless info matches .thmInfo _ do
    let isAssumed := !isLibrary env name && (info matches .axiomInfo _ || hasOwnSorry env name)
    unless ← pure isAssumed <&&> isProp info.type do return none
  if isGenerated env name || env.isProjectionFn name then return none
  let some ranges ← findDeclarationRanges? name | return none
  let (statement, constants) ← statementOf isStandard info.type
  let parts := if isLibrary env name then #[] else partsOf env name
  let used := parts.flatMap fun part => (part.value? (allowOpaque := true)).elim #[] (·.getUsedConstants)
  let lemmas := used.filter fun other => !isLibrary env other && (env.find? other).any (· matches .thmInfo _)
  let place (position : Position) := toJson (position.line, position.column)
  let fields : List (String × Json) := [
    ("name", shownName name), ("doc", (← findDocString? env name).getD ""), ("has_sorry", hasOwnSorry env name),
    ("position", place ranges.selectionRange.pos), ("start", place ranges.range.pos),
    ("end", place ranges.range.endPos), ("universes", toJson (info.levelParams.map Name.toString)),
    ("uses", toJson (lemmas.map shownName))]
  return some (Json.mkObj (fields ++ statement), constants)

def exported (env : Environment) (memory : Memory) (job : Job) (names : Array Name) : IO (List (String × Json)) := do
  let isStandard := (instancesOf env).isStandard
  let action : MetaM (List (String × Json)) := do
    let theorems ← names.filterMapM (theoremOf isStandard)
    let constants ← describedUnder isStandard memory (theorems.flatMap (·.2))
    let equal ← job.reference.toList.mapM fun file => do
      return ("equal", ← equalTo file (constants.toArray.map (·.1)))
    return [("theorems", .arr (theorems.map (·.1))), ("constants", toJson constants)] ++ equal
  let context : Core.Context := { fileName := "", fileMap := default, maxRecDepth := 2048, maxHeartbeats := 0 }
  return (← action.run'.toIO context { env }).1

/-- The compiled files of these modules, and of all that the user's modules among them import. -/
partial def filesUnder (env : Environment) (modules : List Name) (found : Array (Name × String) := #[]) : IO Json := do
  let module :: rest := modules | return toJson (found.map fun (name, file) => (name.toString (escape := false), file))
  if found.any (·.1 == module) then return ← filesUnder env rest found
  let below := if isLibraryModule module then #[] else
    (env.getModuleIdx? module).elim #[] (env.header.moduleData[·.toNat]!.imports.map (·.module))
  filesUnder env (below.toList ++ rest) (found.push (module, (← findOLean module).toString))

def errorsIn (messages : MessageLog) : IO (Array Json) :=
  (messages.toArray.filter (·.severity == .error)).mapM fun message =>
    return toJson (message.pos.line, message.pos.column, ← message.data.toString)

def ofText (env : Environment) (options : Options) (memory : Memory) (job : Job) (text : String) : IO Json := do
  let input := Parser.mkInputContext text (".".intercalate job.module)
  let (_, parser, messages) ← Parser.parseHeader input
  let start := Command.mkState (env.setMainModule job.name) {} options
  let state := (← IO.processCommands input parser start).commandState
  let errors ← errorsIn (messages ++ state.messages)
  let imports := ("imports", ← filesUnder env (env.imports.toList.map (·.module)))
  unless errors.isEmpty do return Json.mkObj [imports, ("errors", .arr errors)]
  let names := state.env.constants.foldStage2 (fun names name _ => names.push name) #[]
  return Json.mkObj (imports :: (← exported state.env memory job names))

def ofModule (env : Environment) (memory : Memory) (job : Job) : IO Json := do
  let some index := env.getModuleIdx? job.name | throw (.userError s!"{job.name} was not imported")
  let fields ← exported env memory job env.header.moduleData[index.toNat]!.constNames
  return Json.mkObj (("imports", ← filesUnder env [job.name]) :: fields)

def withSettings (settings : Array (String × String)) : IO Options := do
  let known : NameMap OptionDecl ← getOptionDecls
  let mut options : Options := {}
  for (key, value) in settings do
    let name := key.toName.replacePrefix `weak .anonymous
    match ((known.find? name).map OptionDecl.defValue : Option DataValue) with
    | some (.ofBool _) => options := options.setBool name (value == "true")
    | some (.ofNat _) => options := options.set name value.toNat!
    | some (.ofString _) => options := options.set name value
    | _ => pure ()
  return options

/-- Files with the same key start from the same environment. -/
def headerKey (text : String) : IO String := do
  let (header, _, _) ← Parser.parseHeader (Parser.mkInputContext text "")
  let imports := (headerToImports header).map fun i => (i.module, i.importAll, i.isExported, i.isMeta)
  return toString (imports, header.raw[0].isNone)

unsafe def main (arguments : List String) : IO Unit := do
  let request : Request ← IO.ofExcept (Json.parse (← IO.FS.readFile arguments.head!) >>= fromJson?)
  -- A file that never ends must not outlive the process that waits for it.
  let (input, output) := (← IO.getStdin, ← IO.getStdout)
  discard <| IO.asTask (prio := .dedicated) (input.getLine *> IO.Process.exit 1 : IO Unit)
  let first := (request.jobs[0]?.bind (·.text)).getD (String.join (request.jobs.toList.map (s!"import {·.name}\n")))
  let context := Parser.mkInputContext first ""
  enableInitializersExecution
  let (env, messages) ← processHeader (← Parser.parseHeader context).1 {} {} context (leakEnv := true)
  let (errors, key, options) := (← errorsIn messages, ← headerKey first, ← withSettings request.options)
  let memory : Memory ← IO.mkRef {}
  let report := do output.putStrLn s!"\n{finished}"; output.flush
  report
  for job in request.jobs do
    if ← job.text.elim (pure true) (fun text => return (← headerKey text) == key) then
      let answer ← if !errors.isEmpty then pure (Json.mkObj [("import_errors", .arr errors)]) else
        job.text.elim (ofModule env memory job) (ofText env options memory job)
      IO.FS.writeFile job.out answer.compress
    report
  IO.Process.exit 0

end Lemmalab
