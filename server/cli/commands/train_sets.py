"""Train the project's `confusion_sets` on its own correct text."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from csc_core.catalogue import _, plural
from csc_core.confusables.model import TEAM_MODEL, shipped_set_with
from csc_core.confusables.sets import set_name, team_sets
from csc_core.confusables.tokens import Members
from csc_core.errors import CscError
from csc_core.project.settings_files import SETTINGS_FILE, settings_for
from csc_core.training.confusables.team import TeamTrainer, TooLittleTextError, Trained
from csc_lsp.cli.inputs import Inputs
from csc_lsp.cli.options import add_input_arguments
from csc_lsp.cli.terminal import notify, printable
from csc_lsp.cli.training_text import training_text

_WEAK_RECALL = 0.25


def add_arguments(parser: ArgumentParser) -> None:
    add_input_arguments(parser, stdin=True)
    parser.epilog = _(
        "The sets are those of the working folder's project, or else of the first "
        "file's. Each run replaces that project's .csc/confusion-sets.safetensors."
    )


def run(args: Namespace) -> int:
    inputs = Inputs(args)
    root, sets = _project([Path(SETTINGS_FILE), *inputs.paths[:1]])
    trainer = TeamTrainer(sets, training_text(inputs))
    models = []
    for members, spellings in sets.items():
        try:
            trained = trainer.train(members)
        except TooLittleTextError as error:
            if shipped_set_with(members):
                notify(_("{error}. The shipped English model is used for this set", error=error))
            else:
                inputs.fail(
                    _("{error}. Add text, or take the set out of confusion_sets", error=error)
                )
        else:
            models.append(trained.model)
            print(printable(f"{set_name(spellings)}: {_summary(trained)}"))
    if models:
        path = TEAM_MODEL.store(root, trainer.model(models).to_bytes())
        notify(
            plural(
                "wrote {count} set to {file}",
                "wrote {count} sets to {file}",
                len(models),
                file=path,
            )
        )
    return inputs.exit_status(0)


def _project(files: list[Path]) -> tuple[Path, dict[Members, Members]]:
    """The folder and the sets of the first of these files' projects that has sets."""
    for file in files:
        settings, problems = settings_for(file)
        if problems:
            raise CscError("; ".join(problems))
        if settings.root and settings.confusion_sets:
            return settings.root, team_sets(settings.confusion_sets)
    raise CscError(
        _(
            'there are no sets to train: put confusion_sets = [["权利", "权力"]] in {file}',
            file=SETTINGS_FILE,
        )
    )


def _summary(trained: Trained) -> str:
    said = _(
        "{uses:,} uses; expect it to find {recall:.0%} of mix-ups",
        uses=trained.uses,
        recall=trained.recall,
    )
    return said + _("; more text would help") if trained.recall < _WEAK_RECALL else said
