"""Everyday changes to a small project that already holds a clone: which must pass, which must be stopped."""

import re
from collections.abc import Callable
from pathlib import Path

from tools import blocks
from workspace import Repository, scratch_repository

SLUG = """
    static String slug(String title, int limit) {
        StringBuilder out = new StringBuilder();
        boolean dash = false;
        for (int i = 0; i < title.length() && out.length() < limit; i++) {
            char c = Character.toLowerCase(title.charAt(i));
            if (Character.isLetterOrDigit(c)) {
                out.append(c);
                dash = false;
            } else if (!dash && out.length() > 0) {
                out.append('-');
                dash = true;
            }
        }
        return out.toString();
    }
"""
TOTAL = """
    BigDecimal total(List<Item> items, BigDecimal taxRate) {
        BigDecimal sum = BigDecimal.ZERO;
        for (Item item : items) {
            if (!item.isCancelled() && item.quantity() > 0) {
                sum = sum.add(item.price().multiply(BigDecimal.valueOf(item.quantity())));
            }
        }
        return sum.add(sum.multiply(taxRate)).setScale(2, RoundingMode.HALF_UP);
    }
"""
TOTAL_AS_STREAM = """
    BigDecimal amountDue(List<Item> lines, BigDecimal vat) {
        BigDecimal net = lines.stream()
            .filter(line -> !line.isCancelled())
            .filter(line -> line.quantity() > 0)
            .map(line -> line.price().multiply(BigDecimal.valueOf(line.quantity())))
            .reduce(BigDecimal.ZERO, BigDecimal::add);
        return net.multiply(BigDecimal.ONE.add(vat)).setScale(2, RoundingMode.HALF_UP);
    }
"""
SETTINGS = """
    Map<String, String> readSettings(Path file) throws IOException {
        Map<String, String> settings = new TreeMap<>();
        for (String line : Files.readAllLines(file)) {
            int split = line.indexOf('=');
            if (line.startsWith("#") || split < 0) {
                continue;
            }
            settings.put(line.substring(0, split).trim(), line.substring(split + 1).trim());
        }
        return settings;
    }
"""
MEDIAN = """
    static double median(double[] samples) {
        if (samples.length == 0) {
            throw new IllegalArgumentException("no samples");
        }
        double[] sorted = samples.clone();
        Arrays.sort(sorted);
        int middle = sorted.length / 2;
        if (sorted.length % 2 == 1) {
            return sorted[middle];
        }
        return (sorted[middle - 1] + sorted[middle]) / 2;
    }
"""
PING = "\n    int ping() { return 1; }\n"
RENAMED = re.sub(
    r"\b(slug|title|limit|out|dash|i|c)\b",
    lambda m: {"slug": "anchor", "title": "text", "limit": "max", "out": "id", "dash": "gap", "i": "at", "c": "ch"}[
        m[0]
    ],
    SLUG,
)
TWO_MORE = RENAMED.replace("        boolean", "        Objects.requireNonNull(text);\n        boolean").replace(
    "gap = true;", 'gap = true;\n                METRICS.count("gaps");'
)
FOUR_MORE = TWO_MORE.replace("        return", '        LOG.debug("made {}", id);\n        return').replace(
    "            if (Char", "            seen.add(ch);\n            if (Char"
)
AS_WHILE = (
    RENAMED.replace("for (int at = 0; ", "int at = 0;\n        while (")
    .replace("; at++)", ")")
    .replace("(at))", "(at++))")
)
MODERN = """
    sealed interface Shape permits Circle {}
    record Circle(double radius) implements Shape {}
    String describe(Object value) {
        return switch (value) {
            case Circle(double radius) when radius > 1 -> \"\"\"
                large\"\"\";
            case null, default -> "other";
        };
    }
"""


def source(name: str, *members: str) -> str:
    return f"package shop;\n\nclass {name} {{{''.join(members)}}}\n"


def path(name: str) -> str:
    return f"src/main/java/shop/{name}.java"


def put(repository: Repository, name: str, *members: str) -> None:
    repository.write(path(name), source(name, *members))


def value_class(name: str, fields: list[str]) -> str:
    compared = "\n            && ".join(f"Objects.equals({field}, that.{field})" for field in fields)
    assigned = "".join(f"        this.{field} = Objects.requireNonNull({field});\n" for field in fields)
    return f"""
    {name}({", ".join(f"String {field}" for field in fields)}) {{\n{assigned}    }}

    @Override
    public boolean equals(Object other) {{
        if (this == other) return true;
        if (other == null || getClass() != other.getClass()) return false;
        {name} that = ({name}) other;
        return {compared};
    }}
"""


def staged(**classes: str | None) -> Callable[[Repository], None]:
    """A change that gives each named class these members, or deletes it."""

    def change(repository: Repository) -> None:
        for name, members in classes.items():
            if members is None:
                (repository.root / path(name)).unlink()
            else:
                put(repository, name, members)
        repository.stage()

    return change


def staged_bytes(content: bytes, name: str = path("Fresh")) -> Callable[[Repository], None]:
    def change(repository: Repository) -> None:
        repository.write(name, content)
        repository.stage()

    return change


def unstaged(in_index: str, on_disk: str) -> Callable[[Repository], None]:
    def change(repository: Repository) -> None:
        staged(Fresh=in_index)(repository)
        put(repository, "Fresh", on_disk)

    return change


def merge_of_an_accepted_clone(repository: Repository) -> None:
    repository.git("switch", "--create", "side")
    put(repository, "Fresh", SLUG)
    repository.commit()
    repository.git("switch", "main")
    put(repository, "Health", PING)
    repository.commit()
    repository.git("merge", "--no-commit", "--no-ff", "side")


FIXED = SETTINGS.replace("split < 0", "split <= 0")
GUARDED = SETTINGS.replace("        for (", "        Objects.requireNonNull(file);\n        for (")
SLUG_BODY = SLUG[SLUG.index("        StringBuilder") : SLUG.index("        return")]
PASTED = TOTAL.replace(
    "taxRate) {\n", f"taxRate, String title, int limit) {{\n{SLUG_BODY}        name = out.toString();\n"
)
EXTRACTED = """
    Map<String, String> readSettings(Path file) throws IOException {
        return parse(Files.readAllLines(file));
    }
""" + SETTINGS.replace("readSettings(Path file) throws IOException", "parse(List<String> lines)").replace(
    "Files.readAllLines(file)", "lines"
)
OVERLOADED = """
    Map<String, String> readSettings(Path file) throws IOException {
        return readSettings(file, StandardCharsets.UTF_8);
    }
""" + SETTINGS.replace("Path file", "Path file, Charset charset").replace("Lines(file)", "Lines(file, charset)")
MUST_PASS = {
    "add unrelated code": staged(Fresh=MEDIAN),
    "move a method": staged(Text=PING, Fresh=SLUG),
    "move, rename and edit a method": staged(Text=PING, Fresh=TWO_MORE),
    "move an old clone": staged(Server=PING, Fresh=SETTINGS),
    "rename the class of an old clone": staged(Server=None, Daemon=SETTINGS),
    "rename an old clone": staged(Server=SETTINGS.replace("readSettings", "load")),
    "change an old clone's signature": staged(Server=SETTINGS.replace("Path file", "Path file, boolean strict")),
    "fix one old clone": staged(Server=FIXED),
    "fix both old clones": staged(Server=FIXED, Client=FIXED),
    "extend both old clones": staged(Server=GUARDED, Client=GUARDED),
    "comment an old clone": staged(
        Server=SETTINGS.replace("            int", "            // first only\n            int")
    ),
    "reindent an old clone": staged(Server=SETTINGS.replace("    ", "\t")),
    "delete an old clone": staged(Server=PING),
    "pull both old clones up": staged(Server=PING, Client=PING, Base=SETTINGS),
    "extract a method from an old clone": staged(Server=EXTRACTED),
    "move an old clone's body into an overload": staged(Server=OVERLOADED),
    "two value classes": staged(
        Invoice=value_class("Invoice", ["number", "payer", "currency", "note"]),
        Sensor=value_class("Sensor", ["serial", "vendor", "room", "unit"]),
    ),
    "generated copy": staged_bytes(source("Fresh", SLUG).replace("class", '@Generated("tool")\nclass').encode()),
    "copy on disk only": unstaged(in_index=PING, on_disk=SLUG),
    "merge a branch that holds a copy": merge_of_an_accepted_clone,
}
MUST_BLOCK = {
    "exact copy": staged(Fresh=SLUG),
    "copy in the same file": staged(Text=SLUG + RENAMED),
    "renamed copy": staged(Fresh=RENAMED),
    "renamed copy, 2 more statements": staged(Fresh=TWO_MORE),
    "renamed copy, 4 more statements": staged(Fresh=FOUR_MORE),
    "for rewritten as while": staged(Fresh=AS_WHILE),
    "loop rewritten as stream": staged(Fresh=TOTAL_AS_STREAM),
    "third copy of an old clone": staged(Fresh=SETTINGS),
    "two new methods copy each other": staged(Fresh=MEDIAN, Other=MEDIAN),
    "one method moved to two places": staged(Text=PING, Fresh=SLUG, Other=SLUG),
    "body of an old method replaced by a copy": staged(Cart=SLUG.replace("slug", "total")),
    "body pasted into an old method": staged(Cart=PASTED),
    "copy in the index only": unstaged(in_index=SLUG, on_disk=PING),
    "copy beside Java 21 syntax": staged(Fresh=MODERN + SLUG),
    "copy in an anonymous class": staged(
        Fresh=f"\n    Object maker = new Object() {{{SLUG.replace('static ', '')}    }};\n"
    ),
    "copy in a Latin-1 file": staged_bytes(("// café\n" + source("Fresh", SLUG)).encode("latin-1")),
    "copy with BOM and CRLF": staged_bytes(source("Fresh", SLUG).replace("\n", "\r\n").encode("utf-8-sig")),
    "copy under an awkward path": staged_bytes(source("Fresh", SLUG).encode(), "my module/größe, 100%/Fresh.java"),
}


def scenarios(tool: str, data: Path, projects: list[str]) -> dict[str, float]:
    wrong = {False: 0, True: 0}
    for expected, changes in ((False, MUST_PASS), (True, MUST_BLOCK)):
        for name, change in changes.items():
            with scratch_repository() as repository:
                staged(Text=SLUG, Cart=TOTAL, Server=SETTINGS, Client=SETTINGS)(repository)
                repository.commit()
                change(repository)
                if blocks(tool, repository) != expected:
                    wrong[expected] += 1
                    print(f"{'missed' if expected else 'wrongly stopped'}: {name}")
    print(f"{len(MUST_PASS)} must pass, {len(MUST_BLOCK)} must be stopped")
    return {"wrongly_stopped": wrong[False], "missed": wrong[True]}
