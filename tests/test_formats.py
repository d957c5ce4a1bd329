"""The formats for CI systems, read as their consumers read them."""

import json
import os
import random
import re
import sys
from pathlib import Path
from urllib.parse import unquote

import pytest
from jsonschema import FormatChecker, validators
from markdown_it import MarkdownIt
from samples import CHECKSUM, EDITED_WRAP, RENAMED_WRAP, RETRY, WRAP, renamed
from workspace import assert_refused, java_class, path_of

from clonegate.records.methods import Lines
from clonegate.report.ci import github, markdown
from clonegate.report.ci.alerts import Alert, Alerts, Place
from clonegate.report.wording import printable

FORMATS = ("github", "sarif", "gitlab", "markdown", "outputs", "json")
ON_GITHUB = {"GITHUB_SERVER_URL": "https://github.example", "GITHUB_REPOSITORY": "team/app"}
ODD_PATH = "src/a,b: 100%0A `x` <img src=x> [l](u) @team ##[error]\n::error::y\r$(z)/Odd.java"
ODD_SOURCE = RENAMED_WRAP.replace("        for (", '        log("``` </details> ##[error]"); /*\n::error::x\n*/ for (')


def reports(repo, *arguments, exit_code=1):
    """Every format, from one run."""
    files = {name: repo.root.with_name(f"report.{name}") for name in FORMATS}
    flags = [f"--report={name}={file}" for name, file in files.items()]
    done = repo.run(*arguments, *flags, env=os.environ | ON_GITHUB)
    assert done.returncode == exit_code, done.stderr
    return {"text": done.stdout} | {name: file.read_bytes().decode() for name, file in files.items()}


def commands_in(log):
    """What GitHub's runner would obey: each command's name, properties and message."""
    commands = []
    for line in re.split("[\r\n]", log):
        assert "##[" not in line
        if found := re.match(r"\s*::(\w+) ?(.*?)::(.*)", line):
            properties = dict(pair.split("=", 1) for pair in found[2].split(",") if pair)
            commands.append((found[1], {key: unquote(value) for key, value in properties.items()}, unquote(found[3])))
    return commands


def inline_tokens(document):
    return [child for token in MarkdownIt().enable("strikethrough").parse(document) for child in token.children or []]


def results_of(sarif):
    """Also holds the log to what GitHub's code scanning requires."""
    log = json.loads(sarif)
    (run,) = log["runs"]
    assert log["version"] == "2.1.0" and log["$schema"] and run["tool"]["driver"]["name"]
    rules = {rule["id"]: rule for rule in run["tool"]["driver"]["rules"]}
    for result in run["results"]:
        assert all(rules[result["ruleId"]][key]["text"] for key in ("shortDescription", "fullDescription", "help"))
        region = result["locations"][0]["physicalLocation"]["region"]
        assert region["startLine"] == region["endLine"] and 1 <= region["startColumn"] < region["endColumn"]
        assert all(f"]({place['id']})" in result["message"]["text"] for place in result["relatedLocations"])
    return run["results"]


def spot(location):
    return unquote(location["physicalLocation"]["artifactLocation"]["uri"]), location["physicalLocation"]["region"]


def test_one_run_writes_every_format(project):
    project.commit(Layout=EDITED_WRAP)
    written = reports(project, "check", "--base", "HEAD~")
    finding_id = json.loads(written["json"])["findings"][0]["id"]
    assert "error[new-clone]" in written["text"]
    assert written["outputs"].startswith("passed=false\nover-budget=true\nfindings=1\nmodel=")

    ((name, properties, message),) = commands_in(written["github"])
    assert (name, properties) == ("error", {"file": path_of("Layout"), "line": "5", "title": "New clone of Text.wrap"})
    assert all(part in message for part in (f"{path_of('Text')}:5-20", finding_id, "1 new clone, 0 allowed"))

    (result,) = results_of(written["sarif"])
    line = (project.root / path_of("Layout")).read_text().split("\n")[4]
    region = {"startLine": 5, "endLine": 5, "startColumn": 1, "endColumn": len(line) + 1}
    assert result["level"] == "error" and spot(result["locations"][0]) == (path_of("Layout"), region)
    assert spot(result["relatedLocations"][0]) == (path_of("Text"), {"startLine": 5, "endLine": 20})

    (issue,) = json.loads(written["gitlab"])
    assert issue["location"] == {"path": path_of("Layout"), "lines": {"begin": 5}} and issue["severity"] == "major"
    assert "Text.wrap" in issue["description"] and issue["check_name"] and finding_id in issue["fingerprint"]

    root = f"https://github.example/team/app/blob/{project.git('rev-parse', 'HEAD').stdout.strip()}"
    links = [token.attrs["href"] for token in inline_tokens(written["markdown"]) if token.type == "link_open"]
    assert links == [f"{root}/{path_of('Layout')}#L5-L21", f"{root}/{path_of('Text')}#L5-L20"]
    assert re.search(r"^\+ +8 +Objects.requireNonNull", written["markdown"], re.MULTILINE)


def test_a_clean_change_gives_empty_reports_that_name_the_model(project):
    project.stage(Retry=RETRY)
    written = reports(project, "check", exit_code=0)
    assert commands_in(written["github"]) == results_of(written["sarif"]) == json.loads(written["gitlab"]) == []
    model = json.loads(written["json"])["model"]
    assert all(model in written[name] for name in ("github", "sarif", "markdown", "outputs"))


def test_the_primary_location_is_a_line_that_changed(project):
    signature = RENAMED_WRAP.split("\n")[1]
    project.commit(Layout=f"\n{signature}\n        throw new UnsupportedOperationException();\n    }}\n")
    project.stage(Layout=RENAMED_WRAP)
    written = reports(project, "check")
    assert commands_in(written["github"])[0][1]["line"] == "6"
    assert spot(results_of(written["sarif"])[0]["locations"][0])[1]["startLine"] == 6
    assert json.loads(written["gitlab"])[0]["location"]["lines"]["begin"] == 6
    assert "](" not in written["markdown"]  # staged code has no permalink


def test_warnings_and_whatever_limits_the_check_are_annotated(project):
    project.write(".clonegate.toml", 'mode = "warn"\n')
    project.stage(Layout=RENAMED_WRAP, Broken="void broken( {")
    written = reports(project, "check", exit_code=0)
    titles = [properties["title"] for name, properties, _ in commands_in(written["github"]) if name == "warning"]
    assert titles == ["The gate is loosened", "clonegate skipped 1 file", "New clone of Text.wrap"]
    assert path_of("Broken") in written["markdown"] and path_of("Broken") in written["sarif"]


def test_a_missed_twin_is_a_note(project):
    project.commit(Copy=WRAP)
    project.stage(Text=WRAP.replace("+ 1 > width", "+ 1 >= width"))
    written = reports(project, "check", exit_code=0)
    assert [(name, found["line"]) for name, found, _ in commands_in(written["github"])] == [("notice", "9")]
    assert [(result["ruleId"], result["level"]) for result in results_of(written["sarif"])] == [("missed-twin", "note")]


def test_findings_beyond_githubs_limit_stand_in_the_log_and_the_summary(project):
    originals = [CHECKSUM, WRAP] * 11
    project.stage(**{f"Copy{n}": renamed(code, passesLuhn=f"m{n}", wrap=f"m{n}") for n, code in enumerate(originals)})
    written = reports(project, "check")
    assert len(commands_in(written["github"])) == 10
    assert all(f"`Copy{n}.m{n}` looks like" in written[name] for n in range(22) for name in ("github", "markdown"))
    assert len({issue["fingerprint"] for issue in json.loads(written["gitlab"])}) == 22


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such file names")
def test_names_and_source_stay_text(project):
    project.write(ODD_PATH, java_class("Odd", ODD_SOURCE))
    project.commit()
    written = reports(project, "check", "--base", "HEAD~")
    annotated = [(name, found["file"]) for name, found, _ in commands_in(written["github"])]
    assert annotated == [("error", ODD_PATH.replace("##[", "#\\u0023["))]
    assert not any(commands_in(written[name]) for name in ("sarif", "gitlab", "markdown", "outputs"))
    assert spot(results_of(written["sarif"])[0]["locations"][0])[0] == ODD_PATH
    assert json.loads(written["gitlab"])[0]["location"]["path"] == ODD_PATH
    page = MarkdownIt().render(written["markdown"])
    assert (page.count("<a "), page.count("</details>"), page.count("<pre>"), page.count("<img")) == (2, 1, 1, 0)


def alerts_saying(text, count=1):
    place = Place(text, text, Lines(1, 2))
    alert = Alert("new-clone", "id", "error", text, f"`{text}` is like {text}", place, 1, 1, (place,), (f"a {text}",))
    return Alerts("check", (alert,) * count, f"Model {text}.", False, True, text, (), (text,), (text,))


def test_no_text_becomes_markup_or_a_command():
    pieces = [*"`` *_~[]()<>!&#\\|$@:,;.%=\n\r\x1b\udcff", "```", "::", "##[", "a", "www.", "http://", "<b>", "&lt;"]
    generator = random.Random(6)
    for _ in range(400):
        text = "".join(generator.choices(pieces, k=generator.randint(1, 12)))
        alerts = alerts_saying(text)
        tokens = inline_tokens(markdown.render_markdown(alerts, "https://host.example"))
        kinds = [token.type for token in tokens if token.type not in ("text", "code_inline")]
        assert kinds == ["strong_open", "strong_close", *["link_open", "link_close"] * 2], text
        assert not any(re.search("[@#<`$]|www[.]|://", t.content) for t in tokens if t.type == "text"), text
        commands = commands_in(github.render_annotations(alerts))
        assert [name for name, _, _ in commands] == ["warning", "warning", "error"], text
        assert set(commands[2][1]) == {"file", "line", "title"} and commands[1][2] == printable(text), text
        assert len(github.render_outputs(alerts).splitlines()) == 4, text


def test_a_summary_fits_githubs_limit():
    summary = markdown.render_markdown(alerts_saying("long/" * 200, count=400))
    assert 900_000 < len(summary.encode()) < 1 << 20 and "does not fit" in summary


def test_bad_reports_are_refused(project):
    assert "FORMAT=FILE" in project.run("check", "--report", "xml=out.xml").stderr
    assert "FORMAT=FILE" in project.run("check", "--report", "sarif").stderr
    assert_refused(project.run("check", "--output", "out", "--report", "sarif=./out"), "two reports")
    assert_refused(project.run("check", "--report", "sarif=missing/out"), "cannot write")


@pytest.mark.skipif("SARIF_SCHEMA" not in os.environ, reason="SARIF_SCHEMA names no schema file; .ci/run gets one")
def test_sarif_follows_its_schema(project):
    schema = json.loads(Path(os.environ["SARIF_SCHEMA"]).read_bytes())
    validator = validators.validator_for(schema)(schema, format_checker=FormatChecker())
    project.commit(Copy=WRAP)
    project.write(".clonegate.toml", '[[budget]]\npaths = ["*"]\nmax-total = 0\n')
    project.write("src/caf\u00e9 [1]/Odd.java", java_class("Odd", CHECKSUM))
    project.stage(Text=WRAP.replace("+ 1 > width", "+ 1 >= width"), Broken="void broken( {")
    logs = [json.loads(reports(project, command)["sarif"]) for command in ("check", "scan")]
    for log in logs:
        validator.validate(log)
    rules = {result["ruleId"] for log in logs for result in log["runs"][0]["results"]}
    assert rules == {"new-clone", "missed-twin", "clone", "max-total"}
    logs[0]["runs"][0]["results"][0]["level"] = "grave"
    assert not validator.is_valid(logs[0])
