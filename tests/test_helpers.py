"""Copies that are cut up differently from their originals."""

import pytest
from in_process import report_of
from samples import CHECKSUM, RETRY, WRAP
from workspace import path_of

from clonegate.java.analysis import analysed
from clonegate.java.inlining import with_inlined
from clonegate.java.methods import parse_snippet

STEPS = """
        String base = file.getName();
        int dot = base.lastIndexOf('.');
        if (dot > 0) {
            base = base.substring(0, dot);
        }
        String slug = base.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
"""
HOST = f"""
    public void publish(File file, Site site) throws IOException {{
        if (!site.isOpen()) {{
            throw new IllegalStateException("closed");
        }}
        byte[] content = Files.readAllBytes(file.toPath());{STEPS}
        site.pages().put(slug, new Page(content, clock.instant()));
        for (Listener listener : listeners) {{
            listener.published(site, slug);
        }}
    }}
"""
HELPER = f"\n    static String slugOf(File file) {{{STEPS}        return slug;\n    }}\n"
REWORDED = """
    static String slugOf(File source) {
        String name = source.getName();
        int end = name.lastIndexOf('.');
        return (end > 0 ? name.substring(0, end) : name).toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
    }
"""
ANOTHER_JOB = """
    static boolean isHidden(File file) {
        String name = file.getName().toLowerCase(Locale.ROOT);
        return name.lastIndexOf('.') == 0 || name.endsWith("~") || !file.canRead();
    }
"""
IN_PIECES = """
    public void deploy(File file, Site site) throws IOException {
        ensureOpen(site);
        byte[] content = Files.readAllBytes(file.toPath());
        String slug = tidy(stem(file.getName()));
        site.pages().put(slug, new Page(content, clock.instant()));
        announce(site, slug);
    }
    private void ensureOpen(Site s) { if (!s.isOpen()) { throw new IllegalStateException("closed"); } }
    private String tidy(String s) { return s.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-"); }
    private String stem(String s) { int dot = s.lastIndexOf('.'); return dot > 0 ? s.substring(0, dot) : s; }
    private void announce(Site s, String slug) { for (Listener l : listeners) { l.published(s, slug); } }
"""


def findings(repo):
    return report_of(repo, "check")["findings"]


@pytest.mark.parametrize("helper", [HELPER, REWORDED], ids=["verbatim", "reworded"])
def test_a_new_helper_whose_logic_stands_inline_is_reported_with_that_place(repo, helper):
    repo.commit(Publisher=HOST, Others=WRAP + CHECKSUM + RETRY)
    repo.stage(Slugs=helper)
    [finding] = findings(repo)
    [match] = finding["matches"]
    assert (finding["method"]["name"], match["name"]) == ("Slugs.slugOf", "Publisher.publish")
    assert match["block"]["match"] == {"start_line": 10, "end_line": 15}
    assert finding["counted"] or helper == REWORDED
    assert report_of(repo, "compare", f"{path_of('Publisher')}:6", f"{path_of('Slugs')}:6")["clone"]


def test_a_helper_that_only_uses_the_same_calls_passes(repo):
    repo.commit(Publisher=HOST)
    repo.stage(Slugs=ANOTHER_JOB)
    assert findings(repo) == []


@pytest.mark.parametrize("helper", [HELPER, REWORDED], ids=["verbatim", "reworded"])
def test_calling_the_helper_in_that_place_passes(repo, helper):
    repo.commit(Publisher=HOST)
    repo.stage(Slugs=helper, Publisher=HOST.replace(STEPS, "String slug = Slugs.slugOf(file);"))
    assert findings(repo) == []


def test_extracting_one_of_two_old_copies_passes(repo):
    repo.commit(Publisher=HOST, Mirror=HOST)
    repo.stage(Publisher=HOST.replace(STEPS, "String slug = slugOf(file);") + HELPER)
    assert findings(repo) == []


@pytest.mark.parametrize(("old", "new"), [(HOST, IN_PIECES), (IN_PIECES, HOST)], ids=["cut up", "put together"])
def test_a_copy_is_compared_with_private_helpers_inlined(repo, old, new):
    repo.commit(Old=old, Others=WRAP + CHECKSUM)
    repo.stage(New=new)
    assert not report_of(repo, "check")["passed"]


def test_two_callers_of_one_private_helper_are_no_copies(repo):
    shared = HOST.replace("public void publish", "private void publish")
    caller = "void %s(Site site, List<File> all) throws IOException { %s publish(all.get(%d), site); }\n"
    repo.commit(Publisher=shared + caller % ("first", "site.lock(owner, all.size());", 0))
    repo.stage(
        Publisher=shared
        + caller % ("first", "site.lock(owner, all.size());", 0)
        + caller % ("second", "all.sort(Comparator.reverseOrder());", 1)
    )
    assert findings(repo) == []


def test_inlining_puts_statements_first_and_the_result_in_place():
    helper = parse_snippet("private int twice(int n, Map<K, V> m) { m.put(n, this.n); return n * 2; }")
    method = parse_snippet("int f(int a) { if (a > 0) { return 1 + twice(g(a, 1), all); } return 0; }")
    body = "{ if ( a > 0 ) { all . put ( g ( a , 1 ) , this . n ) ; return 1 + g ( a , 1 ) * 2 ; } return 0 ; }"
    assert " ".join(analysed(with_inlined(method, {"twice": helper})).tokens).endswith(body)


SHORT = "\n    private static String masked(String token) { return %s; }\n"
MASKING = 'token.substring(0, SHOWN).concat("***").toUpperCase(Locale.ROOT)'
SIGN_IN = f"""
    public Session signIn(String user, String token, Audit audit) throws IOException {{
        Account account = accounts.find(user).orElseThrow(UnknownUser::new);
        audit.record(new Entry(clock.instant(), account.id(), Kind.SIGN_IN, {MASKING}, origin.address(), retries));
        return sessions.open(account, policy.lifetimeOf(account.role()));
    }}
"""


def test_a_short_helper_that_is_part_of_a_long_statement_is_a_note(repo):
    repo.commit(Gate=SIGN_IN, Others=WRAP + CHECKSUM)
    repo.stage(Tokens=SHORT % MASKING)
    report = report_of(repo, "check")
    [note] = report["findings"]
    assert report["passed"] and note["exemption"] == "doubtful"
    assert note["matches"][0]["block"]["match"] == {"start_line": 7, "end_line": 7}
    for stricter in ("--threshold=0.5", "--min-tokens=40"):
        assert report_of(repo, "check", stricter)["findings"] == []


def test_a_short_helper_gets_no_note_for_a_method_of_its_own_size(repo):
    repo.commit(Old=SHORT % MASKING)
    repo.stage(New=SHORT % MASKING)
    assert findings(repo) == []


def test_a_short_helper_that_is_extracted_or_moved_is_no_note(repo):
    repo.commit(Gate=SIGN_IN, Mirror=SIGN_IN)
    extracted = SIGN_IN.replace(MASKING, "masked(token)")
    repo.stage(Gate=extracted + SHORT % MASKING)
    assert findings(repo) == []
    repo.commit()
    repo.stage(Gate=extracted, Tokens=SHORT % MASKING)
    assert findings(repo) == []
