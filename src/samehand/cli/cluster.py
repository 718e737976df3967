from pathlib import Path
from typing import Annotated

from typer import Option

from samehand.cli import options, terminal


def cluster(
    inputs: options.Inputs,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="DIR", help="Write the results and a report here.")
    ] = None,
    method: options.MethodName = "fusion",
    authors: options.Authors = None,
    min_probability: options.MinProbability = None,
    constraints: options.Constraints = None,
    known: options.Known = None,
    known_column: options.KnownColumn = None,
    known_from_names: options.KnownFromNames = False,
    group_by: options.GroupBy = None,
    model: options.Model = None,
    controls: options.Controls = None,
    seed: options.Seed = 0,
    text_column: options.TextColumn = None,
    id_column: options.IdColumn = None,
    encoding: options.Encoding = None,
    metadata: options.Metadata = None,
    normalise_typography: options.NormaliseTypography = False,
    split: options.Split = None,
    strict: options.Strict = False,
    jobs: options.Jobs = None,
    memory: options.Memory = None,
    scheduler: options.Scheduler = None,
    no_excerpts: Annotated[bool, Option("--no-excerpts", help="Write none of the texts to DIR.")] = False,
    json: options.Json = False,
    quiet: options.Quiet = False,
) -> None:
    """Group texts by author."""
    from dataclasses import replace

    from samehand import storage
    from samehand.api import check_usable
    from samehand.cli.summary import print_summary
    from samehand.core.knowledge import Knowledge
    from samehand.corpus import ReadOptions, read_corpus
    from samehand.pipeline.methods import parse_method
    from samehand.pipeline.steps import analyse
    from samehand.questions import attribution, given
    from samehand.questions.journal import Journal
    from samehand.runtime.files import check_writable, discard_work

    run = options.make_run(
        seed=seed,
        jobs=jobs,
        model=model,
        controls=controls,
        scheduler=scheduler,
        memory=memory,
        output=output,
        quiet=quiet,
    )
    chosen = parse_method(method)
    knowledge = Knowledge(authors, min_probability=min_probability)
    check_usable(knowledge, chosen)
    facts = given.Given(constraints, known, known_column, known_from_names, group_by)
    if output:
        check_writable(output, [*storage.FILES, *attribution.file_names(facts.names_authors, bool(group_by))])
    reading = ReadOptions(text_column, id_column, encoding, metadata, normalise_typography, split, strict)
    with run.progress.bar("Reading", None):
        corpus = read_corpus(inputs, reading)
    corpus, knowledge = facts.apply(corpus, knowledge, reading)
    if output:
        usable = chosen.partitioner.takes_constraints
        knowledge, notes = Journal(output, corpus).recall(knowledge, usable=usable)
        corpus = replace(corpus, warnings=(*corpus.warnings, *notes))
    [analysis] = analyse([corpus], chosen, run, [knowledge])
    if output:
        with run.progress.bar("Writing", None):
            storage.save(analysis, output, excerpts=not no_excerpts)
        discard_work(output)
    if json:
        terminal.print_json(storage.summarise(analysis))
    elif not quiet:
        print_summary(analysis, output)
    terminal.warn(analysis.warnings)
