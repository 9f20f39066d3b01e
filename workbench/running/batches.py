"""Check many targets: cached results first, the rest in parallel."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from lemmalab.inputs.targets import Target, find
from lemmalab.running import cache
from lemmalab.running.cluster import run_on_cluster
from lemmalab.running.reads import Reads
from lemmalab.running.scheduling import run_locally
from lemmalab.running.tasks import Answer, Task
from lemmalab.statements.core.progress import Progress, unwatched
from lemmalab.witnesses.verdicts.results import Ablation, Result
from lemmalab.witnesses.verdicts.settings import Settings


@dataclass(frozen=True)
class Runner:
    settings: Settings = field(default_factory=Settings)
    jobs: int | None = None
    scheduler: str | None = None
    use_cache: bool = True
    timeout: float | None = None
    progress: Progress = unwatched
    isolated: bool = True
    """Whether tasks run in processes of their own."""
    reads: dict[str, Reads] = field(default_factory=dict)
    """By id, what each result given so far was computed from."""

    def check(self, targets: Sequence[Target], *, by_hypothesis: bool = False) -> list[Result]:
        """Each result is stored as it arrives, so an interrupted run resumes."""
        return self._results([self._task(target, by_hypothesis) for target in targets], targets)

    def _results(self, tasks: Sequence[Task], targets: Sequence[Target]) -> list[Result]:
        cached = zip(tasks, targets, strict=True) if self.use_cache else ()
        entries = {task: cache.entry_for(task, target.milestone) for task, target in cached}
        stored = {task: cache.load(entry) for task, entry in entries.items()}
        answers = {task: answer for task, answer in stored.items() if answer is not None}
        # The catalogue lists its slowest collections last, and those should not be left to one core.
        pending = [task for task in reversed(tasks) if task not in answers]
        if pending:
            self.progress(len(answers), len(tasks))
            for task, answer in self._running(pending):
                answers[task] = answer
                if self.use_cache:
                    cache.store(entries[task], answer)
                self.progress(len(answers), len(tasks))
        self.reads.update((task.id, answers[task].reads) for task in tasks)
        return [answers[task].result for task in tasks]

    def remembered(self, targets: Sequence[Target]) -> list[Result]:
        """The results that the cache has, with no search for the others."""
        entries = (cache.entry_for(self._task(target, False), target.milestone) for target in targets)
        return [answer.result for answer in map(cache.load, entries) if answer is not None]

    def repaired(
        self, targets: Sequence[Target], results: Sequence[Result], *, skips_known: bool = False
    ) -> list[Result]:
        """Add repairs to the false ones. They are tasks of their own, so that a failure costs no verdict.

        `skips_known` leaves out the variants that were declared false, which are there to be refuted.
        """
        false = [
            (t, result)
            for t, result in zip(targets, results, strict=True)
            if result.looks_false and not (skips_known and t.milestone.parent and not t.milestone.expected)
        ]
        tasks = [replace(self._task(t, False), to_repair=result.model_dump_json()) for t, result in false]
        answers = replace(self, reads={})._results(tasks, [target for target, _ in false])
        found = {result.id: result.repairs for result in answers}
        return [result.model_copy(update={"repairs": found.get(result.id, [])}) for result in results]

    def ablated(self, targets: Sequence[Target], results: Sequence[Result]) -> list[Result]:
        """Add to each result that stands what becomes of it without each hypothesis."""
        standing = [
            t
            for t, result in zip(targets, results, strict=True)
            if result.verdict in ("supported", "vacuous")
        ]
        pairs = [(target, name) for target in standing for name in target.milestone.hypotheses]
        variants = [
            t.derived(find([*t.collection.milestones, t.milestone], f"{t.milestone.id}.without_{name}"))
            for t, name in pairs
        ]
        found: dict[str, list[Ablation]] = {}
        for (target, name), result in zip(pairs, self.check(variants), strict=True):
            found.setdefault(target.milestone.id, []).append(result.as_ablation(name))
        return [result.model_copy(update={"ablations": found.get(result.id, [])}) for result in results]

    def _running(self, tasks: Sequence[Task]) -> Iterator[tuple[Task, Answer]]:
        if self.scheduler:
            return run_on_cluster(tasks, self.scheduler)
        if self.isolated:
            return run_locally(tasks, self.jobs)
        return ((task, Answer(result=task.run())) for task in tasks)

    def _task(self, target: Target, by_hypothesis: bool) -> Task:
        labels = tuple(clause.label for clause in target.milestone.clauses)
        return Task(
            target.source,
            target.milestone.id,
            labels,
            self.settings,
            by_hypothesis,
            self.timeout,
            target.edit,
        )
