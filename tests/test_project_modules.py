"""Which module sees which, from build files and imports."""

from random import Random

import pytest
from projects import java, method_named, pom, project_of

from clonegate.project.reach import reachable


def sees(files, user, used):
    """Each is a module's folder, then a colon and a source set unless that is main."""
    paths = [
        f"{folder}/src/{name or 'main'}/java/p/A.java" for folder, _, name in (s.partition(":") for s in (user, used))
    ]
    return project_of(files).modules.can_see(*paths)


MANAGED = """<properties><lib>core</lib></properties><dependencyManagement><dependencies><dependency>
    <groupId>g</groupId><artifactId>tools</artifactId><scope>test</scope></dependency></dependencies></dependencyManagement>"""
IN_PROFILE = """<profiles><profile><dependencies><dependency><groupId>g</groupId><artifactId>core</artifactId>
    </dependency></dependencies></profile></profiles>"""
MAVEN = {
    "pom.xml": pom("top", parent="", more=MANAGED),
    "core/pom.xml": pom("core"),
    "tools/pom.xml": pom("tools"),
    "api/pom.xml": pom("api", "${lib}", "tools"),
    "web/pom.xml": pom("web", "api", "core <type>test-jar</type><scope>test</scope>"),
    "slim/pom.xml": pom(
        "slim", "api <exclusions><exclusion><groupId>*</groupId><artifactId>core</artifactId></exclusion></exclusions>"
    ),
    "spi/pom.xml": pom("spi", "core <scope>provided</scope>", "tools <scope>compile</scope><optional>true</optional>"),
    "user/pom.xml": pom("user", "spi", "api <scope>runtime</scope>"),
    "old/pom.xml": pom("old", "core <version>0.9</version>"),
    "maybe/pom.xml": pom("maybe", more=IN_PROFILE),
    "computed/pom.xml": pom("computed", "${unset}"),
    "broken/pom.xml": "<project><dependencies>",
    "plugins/pom.xml": pom("plugins", "core"),
    "plugins/one/pom.xml": pom("one", parent="plugins"),
}


@pytest.mark.parametrize(
    ("user", "used", "expected"),
    [
        ("api", "core", True),
        ("core", "api", False),
        ("web", "core", True),
        ("api", "tools", False),
        ("api:test", "tools", True),
        ("web:test", "tools", False),
        ("web:test", "core:test", True),
        ("api:test", "core:test", False),
        ("api", "api:test", False),
        ("api:test", "api", True),
        ("slim", "core", False),
        ("spi", "core", True),
        ("user", "core", False),
        ("user", "tools", False),
        ("user", "api", False),
        ("user:test", "api", True),
        ("plugins/one", "core", True),
        ("old", "core", None),
        ("maybe", "core", None),
        ("computed", "core", None),
        ("broken", "core", None),
    ],
)
def test_maven(user, used, expected):
    assert sees(MAVEN, user, used) is expected


GRADLE = {
    "settings.gradle": """include 'base', 'core-api',
        'impl', 'app', 'libs:text', 'moved', 'told', 'unsure', 'looped', 'plain', 'broken', 'applied'
        project(':moved').projectDir = file('somewhere/else')""",
    "build.gradle": """project(':told') { dependencies { implementation project(':base') } }
        subprojects { dependencies { testImplementation project(':libs:text') } }""",
    "core-api/build.gradle": "dependencies {\r\n api project(':base')\r\n // api project(':impl')\r\n}",
    "impl/build.gradle.kts": """dependencies {
        implementation(projects.coreApi)
        compileOnly(project(path = ":moved"))
        runtimeOnly(project(":told"))
        testImplementation(testFixtures(project(":base")))
    }""",
    "app/build.gradle": """dependencies {
        implementation project(':impl'); testImplementation project(':impl').sourceSets.test.output }""",
    "unsure/build.gradle": "dependencies { if (full) { implementation project(':base') } }",
    "looped/build.gradle": 'dependencies { names.each { implementation project(":$it") } }',
    "plain/build.gradle": "description = \"dependencies { api project(':base') }\"",
    "broken/build.gradle": "dependencies { api project(':base')",
    "applied/build.gradle.kts": 'plugins { id("shop.conventions") }\napply(from = "more.gradle")',
    "applied/more.gradle": "dependencies { implementation project(':impl') }",
    "buildSrc/src/main/kotlin/shop.conventions.gradle.kts": 'dependencies { "implementation"(project(":base")) }',
}


@pytest.mark.parametrize(
    ("user", "used", "expected"),
    [
        ("core-api", "base", True),
        ("core-api", "impl", False),
        ("impl", "core-api", True),
        ("impl", "base", True),
        ("impl", "somewhere/else", True),
        ("impl:test", "somewhere/else", False),
        ("impl", "told", False),
        ("impl:test", "base:testFixtures", True),
        ("app", "core-api", False),
        ("app:test", "impl:test", True),
        ("told", "base", True),
        ("plain", "base", False),
        ("plain", "libs/text", False),
        ("plain:test", "libs/text", True),
        ("applied", "base", True),
        ("applied", "impl", True),
        ("unsure", "base", None),
        ("looped", "base", None),
        ("broken", "base", None),
    ],
)
def test_gradle(user, used, expected):
    assert sees(GRADLE, user, used) is expected


def test_renamed_gradle_projects():
    files = {
        "settings.gradle": "include 'a', 'b'\nrootProject.children.each { it.name = \"shop-${it.name}\" }",
        "a/build.gradle": "dependencies { implementation project(':shop-b') }",
    }
    assert sees(files, "a", "b")
    assert project_of(files).modules.source_set("b/src/main/java/B.java").module.name == "shop-b"


def test_imports_speak_where_no_build_does():
    project = project_of(
        java("package a; import b.B; public class A { }", "package a; class Quiet { }", root="a/src")
        | java("package b; public class B { }", root="b/src")
        | java("package c; public class C { }", root="c/src")
    )
    assert project.modules.can_see("a/src/a/Quiet.java", "b/src/b/B.java") is True
    assert project.modules.can_see("b/src/b/B.java", "a/src/a/A.java") is False
    assert project.modules.can_see("a/src/a/A.java", "c/src/c/C.java") is None


def test_module_info_hides_what_it_does_not_export():
    files = {
        "lib/module-info.java": "/** The module { of } */ module x.lib { exports open; exports friendly to x.other; }",
        "mid/module-info.java": "module x.mid { requires transitive x.lib; }",
        "app/module-info.java": "module x.app { requires x.mid; }",
        **java("package app; public class App { public static void f() { } }", root="app"),
    }
    for name in ("Open", "Friendly", "Closed"):
        files |= java(f"package {name.lower()}; public class {name} {{ public static void f() {{ }} }}", root="lib")
    project = project_of(files)
    app, *others = (method_named(project, f"{name}.f") for name in ("App", "Open", "Friendly", "Closed"))
    assert [reachable(project, app, other) for other in others] == [True, False, False]
    assert reachable(project, others[0], app) is False


def test_the_nearest_common_module_comes_first():
    files = MAVEN | {"shop/pom.xml": pom("shop", "api")}
    for module in ("core", "api", "web", "shop"):
        files |= java("package p; class A { }", root=f"{module}/src/main/java")
    found = project_of(files).modules.common_upstream("web/src/main/java/p/A.java", "shop/src/main/java/p/A.java")
    assert [each.module.name for each in found] == ["api", "core"]


def test_cycles_and_bombs_end():
    laughs = "".join(f"<p{n}>{f'${{p{n + 1}}}' * 10}</p{n}>" for n in range(30))
    files = {
        "a/pom.xml": pom("a", "b", "${p0}", parent="b", more=f"<properties>{laughs}</properties>"),
        "b/pom.xml": pom("b", "a", parent="a"),
        "c/pom.xml": '<!DOCTYPE p [<!ENTITY a "aa">]><project>&a;</project>',
        "d/build.gradle": "apply from: 'build.gradle'\n",
        "e/build.gradle": "{" * 100_000,
    }
    assert [sees(files, user, "b") for user in "acde"] == [True, None, False, None]


@pytest.mark.parametrize("seed", range(20))
def test_a_mangled_build_file_is_never_an_error(seed):
    chance = Random(seed)
    for files, user, used in ((MAVEN, "web", "core"), (GRADLE, "impl", "base")):
        mangled = {}
        for path, text in files.items():
            start, end = sorted(chance.choices(range(len(text)), k=2))
            mangled[path] = (
                text[:start] + chance.choice(["", "\0", '"', "${", "/*"]) + text[chance.choice([start, end]) :]
            )
        assert sees(mangled, user, used) in (True, False, None)
