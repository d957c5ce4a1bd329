"""Only duplication that was there before excuses a clone, and every kind of code is compared."""

import pytest
from in_process import report_of
from samples import CHECKSUM, OVERDUE, RENAMED_WRAP, RETRY, REWRITTEN_OVERDUE, TINY, WRAP, renamed
from test_pasted_blocks import BLOCK, HANDLER, IMPORTER, RENAMED_BLOCK, holding
from workspace import java_class, path_of

TOKEN = """
    static UUID parseToken(Request request) {
        if (!request.hasToken()) { throw Errors.badField("token", "missing"); }
        try {
            return Uuids.fromBytes(request.getToken());
        } catch (IllegalArgumentException e) {
            throw Errors.badField("token", "malformed");
        }
    }
"""
UPLOAD = """
    Receipt upload(Request request) {
        if (!request.hasFile()) { throw Errors.badField("file", "missing"); }
        Quota quota = quotas.forUser(request.getUser());
        for (Chunk chunk : request.getChunks()) { quota.charge(chunk.size()); disk.append(chunk); }
        scanner.scan(disk.flush(), Level.FULL);
        mailer.notifyOwner(quota.owner(), disk.name());
        try {
            return Receipts.signed(request.getFile());
        } catch (IllegalArgumentException e) {
            throw Errors.badField("file", "unreadable");
        }
    }
"""
LUHN_BODY = CHECKSUM[CHECKSUM.index("{") :].rstrip()
LUHN_FIELD = f"\n    static final Predicate<String> VALID = digits -> {LUHN_BODY};\n"
LUHN_CONSTANT = f"\n    enum Rule {{ CARD(digits -> {LUHN_BODY}) {{ int rank() {{ return 1; }} }}, NONE(null) }}\n"


def found(repo, *arguments):
    return [finding["method"]["name"] for finding in report_of(repo, "check", *arguments)["findings"]]


def test_deleting_a_method_that_shares_some_phrases_pays_for_nothing(repo):
    repo.commit(Tokens=TOKEN, Uploads=UPLOAD)
    repo.stage(Uploads=None, Login=TOKEN)
    assert found(repo) == ["Login.parseToken"]


def test_overwriting_a_one_liner_pays_for_nothing(project):
    project.commit(
        Mail='List<String> wrap(String text, int width) { return new ArrayList<>(text.trim().split(" +")); }'
    )
    project.stage(Mail=WRAP)
    assert found(project) == ["Mail.wrap"]


@pytest.mark.parametrize("copy", [WRAP, RENAMED_WRAP], ids=["same", "renamed"])
def test_test_code_is_new_in_production(project, copy):
    project.write("src/test/java/app/Fixture.java", java_class("Fixture", WRAP))
    project.commit()
    project.git("rm", "--quiet", "src/test/java/app/Fixture.java")
    project.stage(Fixture=copy)
    assert len(found(project)) == 1


def test_an_old_clone_may_be_moved_and_restyled_at_once_but_only_once(repo):
    repo.commit(Loans=OVERDUE, Reminders=OVERDUE + TINY)
    repo.stage(Reminders=TINY, Mail=REWRITTEN_OVERDUE)
    assert found(repo) == []
    repo.stage(Post=renamed(REWRITTEN_OVERDUE, entry="loan"))
    assert len(found(repo)) == 1


@pytest.mark.parametrize("kept", [["Left"], ["Left", "Right"]], ids=["one", "both"])
def test_a_merge_that_keeps_both_sides_of_a_rename_adds_a_clone(project, kept):
    project.git("switch", "--quiet", "--create", "topic")
    project.commit(Text=None, Right=WRAP)
    project.git("switch", "--quiet", "main")
    project.commit(Text=None, Left=WRAP)
    project.git("merge", "topic", check=False)
    (project.root / path_of("Right")).unlink()
    project.stage(**dict.fromkeys(kept, WRAP))
    assert found(project) == ["Right.wrap"] * (len(kept) - 1)


def test_an_amendment_may_complete_a_move_but_not_turn_one_into_a_copy(project, monkeypatch):
    monkeypatch.setenv("GIT_AUTHOR_DATE", "@1700000000 +0100")
    project.commit(Old=RENAMED_WRAP)
    project.commit(Old=None)
    monkeypatch.delenv("GIT_AUTHOR_DATE")
    project.install_hook()
    project.stage(Moved=RENAMED_WRAP)
    assert project.is_stopped("commit", "--message", "a commit of its own")
    assert not project.is_stopped("commit", "--amend", "--no-edit")
    project.stage(Old=RENAMED_WRAP)
    assert project.is_stopped("commit", "--amend", "--no-edit")


@pytest.mark.parametrize("old", [CHECKSUM, LUHN_FIELD, LUHN_CONSTANT], ids=["method", "field", "constant"])
@pytest.mark.parametrize("new", [LUHN_FIELD, LUHN_CONSTANT], ids=["field", "constant"])
def test_lambdas_outside_methods_are_compared_and_may_become_methods(repo, old, new):
    repo.commit(Old=old)
    repo.stage(New=new)
    assert len(found(repo)) == 1
    repo.commit()
    repo.stage(New=CHECKSUM)
    assert found(repo) == []


RETRY_BODY = RETRY[RETRY.index("{") :].rstrip()
AMONG_OTHERS = [
    f'\n    Map<String, Rule> RULES = Map.of("retry", task -> {RETRY_BODY}, "card", %s, "any", x -> true);\n',
    f"\n    enum Rule {{ CARD(task -> {RETRY_BODY}, %s) }}\n",
    f"\n    Cache cache = Caches.builder(){'.expireAfter(Duration.ofMinutes(5))' * 20}.build(%s);\n",
]


@pytest.mark.parametrize("holder", AMONG_OTHERS, ids=["map", "constant", "chain"])
def test_a_lambda_among_other_things_is_compared_alone(repo, holder):
    luhn = f"digits -> {LUHN_BODY}"
    repo.commit(Old=holder % luhn)
    repo.stage(New=f"List<Rule> checks = List.of(x -> false, {luhn});")
    assert found(repo) == ["New.checks"]
    repo.stage(Old=holder % "null")
    assert found(repo) == []


def test_a_lambda_pasted_beside_itself_is_stopped_and_can_be_accepted(repo):
    luhn = f"(digits) -> {LUHN_BODY}"
    repo.commit(Old=AMONG_OTHERS[0] % luhn)
    repo.stage(Old=AMONG_OTHERS[0] % f'{luhn},\n "imei", {luhn}')
    assert found(repo) == ["Old.RULES"]
    assert repo.run("accept", "--all", "--reason", "two schemes").returncode == 0
    assert found(repo) == []
    repo.stage(Old=AMONG_OTHERS[0] % f'{luhn},\n "imei", {luhn},\n "sin", {luhn}')
    assert found(repo) == ["Old.RULES"]


def test_a_table_of_constants_with_short_lambdas_passes(repo):
    rows = ", ".join(
        f'{name}("{name}", Unit.of({n}, "s"), Set.of(Tag.FAST, Tag.PLAIN), Level.LOW, row -> row.get{name}())'
        for n, name in enumerate(["Width", "Height", "Depth"])
    )
    repo.stage(Table=f"enum Column {{ {rows} }}")
    assert found(repo) == []


@pytest.mark.parametrize("copy", [BLOCK, RENAMED_BLOCK], ids=["same", "renamed"])
def test_a_block_pasted_within_its_own_method_is_stopped_once(repo, copy):
    def branches(other):
        return holding(IMPORTER, f"if (daily) {{\n{BLOCK}}} else {{\n{other}}}\n")

    repo.commit(Importer=branches(""))
    repo.stage(Importer=branches(copy))
    [finding] = report_of(repo, "check")["findings"]
    block = finding["matches"][0]["block"]
    assert block["match"]["end_line"] < block["method"]["start_line"]
    assert [group["kind"] for group in report_of(repo, "scan")["groups"]] == ["block"]
    repo.commit()
    repo.stage(Importer=branches(copy + RETRY[RETRY.index("{") :]), Web=holding(HANDLER))
    assert found(repo) == []
