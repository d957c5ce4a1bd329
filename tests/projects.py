"""A project model over files that are only in memory."""

from hashlib import sha1

from clonegate.java.methods import parse_text
from clonegate.project.project import Project


class MemoryTree:
    def __init__(self, texts):
        self.contents = {path: text if isinstance(text, bytes) else text.encode() for path, text in texts.items()}
        self.read_paths = set()

    def files(self):
        return {path: sha1(content).hexdigest() for path, content in self.contents.items()}

    def read(self, path):
        return self.read_all([path]).get(path)

    def read_all(self, paths):
        found = {path: self.contents[path] for path in paths if path in self.contents}
        self.read_paths.update(found)
        return found


def project_of(texts):
    return Project(MemoryTree(texts), "utf-8")


def java(*sources, root="src/main/java"):
    """Each source at the path that its package and first type give it."""
    files = {}
    for source in sources:
        words = source.replace(";", " ").replace("{", " ").replace("<", " ").replace("(", " ").split()
        package = words[1].replace(".", "/") + "/" if words[0] == "package" else ""
        kind = next(n for n, word in enumerate(words) if word in ("class", "interface", "enum", "record"))
        files[f"{root}/{package}{words[kind + 1]}.java"] = source
    return files


def method_named(project, name):
    """By `Owner.name`, with the start of its path and a colon before that where owners collide."""
    folder, _, name = name.rpartition(":")
    paths = (path for path in project.files.paths if path.endswith(".java") and path.startswith(folder))
    methods = (m for path in paths for m in parse_text(path, project.files.tree.contents[path].decode()).methods)
    return next(method for method in methods if method.qualified_name == name)


def pom(name, *dependencies, parent="top", more=""):
    """A dependency is an artifact's name, then any further elements."""
    listed = "".join(
        f"<dependency><groupId>${{project.groupId}}</groupId><artifactId>{artifact}</artifactId>{rest}</dependency>"
        for artifact, _, rest in (each.partition(" ") for each in dependencies)
    )
    above = f"<parent><groupId>g</groupId><artifactId>{parent}</artifactId><version>1</version></parent>"
    own = above if parent else "<groupId>g</groupId><version>1</version>"
    return (
        f'<project xmlns="http://maven.apache.org/POM/4.0.0">{own}<artifactId>{name}</artifactId>'
        f"<dependencies>{listed}</dependencies>{more}</project>"
    )
