import Lean

/-!
Compile files that have the same imports, which are loaded once. The protocol is `Lean.ask_each`'s.

The files share this process, so nothing that it says shows that a theorem is proved. `Judge.lean`
decides that, from the compiled modules.
-/

open Lean Elab

structure File where
  module : String
  source : System.FilePath
  output : System.FilePath
  deriving FromJson

structure Request where
  options : Array (String × String)
  items : Array File
  deriving FromJson

def parsed (file : File) := do
  let input := Parser.mkInputContext (← IO.FS.readFile file.source) file.source.toString
  return (input, ← Parser.parseHeader input)

def signature (header : HeaderSyntax) :=
  (header.isModule, header.imports.map fun i => (i.module, i.importAll, i.isExported, i.isMeta))

unsafe def main (arguments : List String) : IO Unit := do
  let request : Request ← IO.ofExcept (Json.parse (← IO.FS.readFile arguments[0]!) >>= fromJson?)
  let answers ← IO.FS.Handle.mk arguments[1]! .write
  let answer (value : Json) := do answers.putStrLn value.compress; answers.flush
  let some first := request.items[0]? | return
  let (input, shared, _, _) ← parsed first
  enableInitializersExecution
  let (imported, log) ← processHeader shared {} {} input (leakEnv := true)
  if log.hasErrors then return
  let options ← Language.Lean.reparseOptions <|
    request.options.foldl (fun options (name, value) => options.set name.toName value) {}
  answer "ready"
  for file in request.items do
    let (input, header, position, log) ← parsed file
    if log.hasErrors || signature header != signature shared then return
    let start := Command.mkState (imported.setMainModule file.module.toName) {} options
    let state := (← IO.processCommands input position start).commandState
    unless state.messages.hasErrors do writeModule state.env file.output
    answer (.arr (← state.messages.toArray.mapM (·.toJson)))
