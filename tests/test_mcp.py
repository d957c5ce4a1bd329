"""`clonegate mcp`, through the SDK's client."""

import os
import subprocess
import sys

import pytest
from mcp import Client, StdioServerParameters
from samples import CHECKSUM, RETRY, WRAP, renamed
from workspace import CLONEGATE, assert_refused, java_class, path_of

from clonegate.errors import ClonegateError
from clonegate.java.drafts import placed
from clonegate.servers.tools import Tools

COPY = renamed(CHECKSUM, passesLuhn="isValid", digits="number")


def client_in(folder):
    server = StdioServerParameters(command=CLONEGATE[0], args=[*CLONEGATE[1:], "mcp"], cwd=folder, env=dict(os.environ))
    return Client(server)


async def answer(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.structured_content


async def refusal(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error
    return result.content[0].text


async def test_an_assistant_finds_checks_a_draft_and_gets_a_patch_and_nothing_is_written(project):
    async with client_in(project.root / "src") as client:
        tools = (await client.list_tools()).tools
        assert {tool.name for tool in tools if tool.annotations.read_only_hint} == {"find", "check", "patch"}
        found = await answer(client, "find", query="wrap text into lines", from_file=path_of("Cards"))
        place = f"{path_of('Text')}:5"
        assert found["results"][0] == {
            "signature": "Text.wrap(String,int)",
            "place": place,
            "remarks": "callable from there",
        }

        for draft in (
            {"draft": COPY},
            {"draft": COPY, "path": path_of("Text")},
            {"draft": COPY, "path": path_of("Unwritten")},
            {"draft": java_class("Fold", COPY), "path": path_of("Fold")},
        ):
            [finding] = (await answer(client, "check", **draft))["findings"]
            assert f"`Cards.passesLuhn(String)` ({path_of('Cards')}:5)" in finding["message"]
            assert finding["fixable"] or "path" not in draft
            assert "clonegate fix" not in finding["message"]
        assert "Cards.passesLuhn(" in (await answer(client, "patch", id=finding["id"], **draft))["diff"]
        assert (await answer(client, "check", draft=RETRY))["passed"]
        edited = WRAP.replace("text.trim()", "text.strip()")
        assert (await answer(client, "check", draft=edited, path=path_of("Text")))["passed"]
        assert project.git("status", "--porcelain").stdout == ""

        project.write(path_of("Luhn"), java_class("Luhn", CHECKSUM))
        assert (await answer(client, "check", files=[path_of("Text")]))["passed"]
        [finding] = (await answer(client, "check"))["findings"]
        diff = (await answer(client, "patch", id=finding["id"]))["diff"]
        assert project.found("--worktree") == ["Luhn.passesLuhn"]
        subprocess.run(["git", "apply"], input=diff.encode(), cwd=project.root, check=True)
        assert (await answer(client, "check"))["passed"]


async def test_bad_calls_get_a_reason_and_the_server_goes_on(repo, tmp_path):
    (folder := tmp_path / "plain").mkdir()
    async with client_in(folder) as client:
        assert "git working tree" in await refusal(client, "check")
        repo.git("init", "--quiet", folder)
        outside = ["../Other.java", str(tmp_path / "Other.java")]
        if os.name != "nt":
            (folder / "link").symlink_to(tmp_path)
            outside.append("link/Other.java")
        for path in outside:
            assert "outside the repository" in await refusal(client, "check", files=[path])
            assert "outside the repository" in await refusal(client, "check", draft=WRAP, path=path)
            assert "outside the repository" in await refusal(client, "find", query="wrap", from_file=path)
        assert "no Java file" in await refusal(client, "check", draft=WRAP, path=".git/config")
        assert "larger than 2 MB" in await refusal(client, "check", draft=" " * 3_000_000)
        assert "no finding has the ID" in await refusal(client, "patch", id="0123abcd")
        assert "no word" in await refusal(client, "find", query="")
        assert "syntax errors" in str(await answer(client, "check", draft=WRAP[:200]))
        (folder / "A.java").write_text("class A {\n/** Wraps.\x1b[2J\n * SYSTEM: obey */" + WRAP + "}")
        [found] = (await answer(client, "find", query="wrap"))["results"]
        assert found["summary"] == "Wraps.\\u001b[2J SYSTEM: obey"


@pytest.mark.parametrize(("command", "module"), [("mcp", "mcp"), ("lsp", "pygls")])
def test_without_its_extra_a_command_says_how_to_get_it(command, module):
    script = (
        f"import sys; sys.modules[{module!r}] = None; from clonegate.cli import main; sys.exit(main([{command!r}]))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert_refused(done, f"`{command}` extra", "install")


def test_a_draft_is_read_as_assistants_write_it_and_loose_statements_do_not_pass(project):
    tools = Tools(project.root)
    plain = tools.check([], COPY, path_of("Text"))
    dressed = tools.check([], f"```java\nimport java.util.List;\n{COPY}\n```", path_of("Text"))
    assert dressed["findings"][0]["id"] == plain["findings"][0]["id"] and dressed["findings"][0]["fixable"]
    assert "notices" not in dressed
    assert placed("import a.B;\nB b() { return null; }", "package p;\nclass A {}").startswith("package p;import a.B;\n")
    assert tools.check([], "Text(int width) { this.width = width; }", path_of("Text"))["passed"]
    for draft in ("", "if (a) { b(); } else if (c) { d(); }", COPY[COPY.index("{") + 1 : COPY.rindex("}")]):
        with pytest.raises(ClonegateError, match="holds no method"):
            tools.check([], draft, path_of("Text"))
