"""A model of one tree, from its sources alone. Building it costs nothing: each part reads what it is asked about."""

from clonegate.project.access import Access
from clonegate.project.files import Files, Tree
from clonegate.project.hierarchy import Hierarchy
from clonegate.project.modules import Modules
from clonegate.project.names import Names
from clonegate.project.types import Types


class Project:
    def __init__(self, snapshot: Tree, encoding: str) -> None:
        self.files = Files(snapshot, encoding)
        self.modules = Modules(self.files)
        types = Types(self.files, self.modules)
        self.hierarchy = Hierarchy(self.files, types)
        self.names = Names(self.files, types, self.hierarchy)
        self.access = Access(self.files, self.modules, self.hierarchy)
