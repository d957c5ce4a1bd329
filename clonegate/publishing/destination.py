"""Where a promoted model goes, and which model it has to match."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from clonegate import arrayfile
from clonegate.errors import ClonegateError
from clonegate.git import Repository
from clonegate.model.bundle import Model, default_model, save_model
from clonegate.publishing.branch import PREFIX, ModelBranch
from clonegate.publishing.choice import choose_model
from clonegate.snapshot.disk import WorkingTree

DEFAULT_FILE = ".clonegate/team.model"


@dataclass(frozen=True)
class Destination:
    repository: Repository
    setting: str | None  # as the settings file has it
    file: Path | None
    branch: ModelBranch | None

    @classmethod
    def of(cls, repository: Repository, setting: str | None, file: Path | None, branch_name: str | None) -> Self:
        """Refuses, before any training, a place whose contents would be lost."""
        in_force = ModelBranch.from_setting(setting)
        branch = None
        if branch_name is not None:
            branch = in_force if in_force and in_force.name == branch_name else ModelBranch.named(branch_name)
            branch.require_replaceable(repository)
        elif file is None:
            file = repository.root / (setting if setting and not in_force else DEFAULT_FILE)
        if file and file.exists() and not _holds_model(file):
            raise ClonegateError(f"{file} is not a model, and would be overwritten", "Remove it, or use `--save FILE`")
        return cls(repository, setting, file and file.resolve(), branch)

    @property
    def file_name(self) -> str | None:
        """As the `model` setting would name it."""
        if self.file is None:
            return None
        root = self.repository.root
        return (self.file.relative_to(root) if self.file.is_relative_to(root) else self.file).as_posix()

    @property
    def missing_setting(self) -> str | None:
        """What the `model` setting must become for the gate to read from here, unless it already does."""
        if self.setting and (self.repository.root / self.setting).resolve() == self.file:
            return None
        wanted = f"{PREFIX}{self.branch.name}" if self.branch else self.file_name
        return None if wanted == self.setting else wanted

    def current_model(self, setting: str | None) -> tuple[Model, list[str]]:
        """The one in force or, with no setting, the one that stands here. Training is the cure for a damaged one."""
        if setting is None and self.branch and self.branch.models(self.repository):
            setting = f"{PREFIX}{self.branch.name}"
        elif setting is None and self.file and self.file.exists():
            setting = self.file_name
        try:
            return choose_model(WorkingTree(self.repository), setting)
        except ClonegateError as error:
            if setting != self.setting and setting not in (self.file_name, self.missing_setting):
                raise  # a flag named it
            return default_model(), [f"{error.problem}, so the candidate is compared with the default model"]

    def store(self, model: Model) -> None:
        if self.file:
            save_model(model, self.file)
        if self.branch:
            with TemporaryDirectory() as scratch:
                save_model(model, file := Path(scratch, "model"))
                self.branch.publish(self.repository, model.id, file.read_bytes())


def _holds_model(path: Path) -> bool:
    """Even a damaged one."""
    with path.open("rb") as file:
        return arrayfile.MAGIC.startswith(file.read(len(arrayfile.MAGIC)))
