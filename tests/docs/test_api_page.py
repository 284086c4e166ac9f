"""docs/api.md against the headers. Usage: test_api_page.py SOURCE_DIR OTEL_PREFIX"""

import json
import re
import subprocess
import sys
import unittest
from pathlib import Path

from documented_claims import is_borne_out
from public_names import library_tree, private_concepts, public_declarations

SOURCE, OTEL = Path(sys.argv[1]), sys.argv[2]
INCLUDE = SOURCE / "include"
HEADERS = [
    path.name
    for path in sorted(INCLUDE.glob("icemetrics/*.hpp"))
    if path.name != "src.hpp" and (OTEL or path.name != "otel.hpp")
]
PAGE = (SOURCE / "docs/api.md").read_text()
TREE = library_tree(
    "".join(f"#include <icemetrics/{name}>\n" for name in HEADERS),
    f"-I{INCLUDE}",
    *(["-isystem", f"{OTEL}/include"] if OTEL else []),
)
DECLARED = list(public_declarations(TREE))


def names_in(text):
    """Those in code, and in a heading."""
    code = " ".join(re.findall(r"`[^`]*`|^#.*", text, re.M))
    return set(re.findall(r"operator(?:\[\]|\*|->|\+=)|\w+", code))


def missing_from(page):
    """A member must stand in a section that names its type."""
    sections = [names_in(section) for section in re.split(r"^(?=#)", page, flags=re.M)]
    return sorted(
        {
            f"{owner}::{node.name}"
            for owner, node in DECLARED
            if node.name
            and not re.match(r"~|operator==?$", node.name)
            and not (node.kind == "EnumConstantDecl" and owner.endswith("_metric"))
            and not any({owner, node.name} <= names for names in sections)
        }
    )


def false_claims(page):
    """The signatures and typed fields in the tables that no declaration has. Within a row, those of
    a type that the row begins with must be that type's."""
    wrong, checked = [], 0
    for first, rest in re.findall(
        r"^\| (`.*?) \|(.*)", page.partition("## icemetrics.h\n")[0], re.M
    ):
        subject = re.match(r"`(?:enum )?(\w*)", first)[1]
        members = [node for owner, node in DECLARED if owner == subject and node.name != owner]
        for cell, among in ((first, [node for _, node in DECLARED]), (rest, members)):
            for span in re.findall(r"`(.*?)`", cell) if among else []:
                verdict = is_borne_out(
                    span, lambda name: [node for node in among if node.name == name]
                )
                checked += verdict is not None
                wrong += [span] * (verdict is False)
    assert checked > 200, checked
    return wrong


def c_declarations(source):
    """Each function, type, member and constant of the C interface, with its type or value."""

    def described(node):
        return [
            node["kind"],
            node.get("name"),
            node.get("type", {}).get("qualType"),
            node.get("value"),
            [
                described(each)
                for each in node.get("inner", [])
                if each["kind"].endswith(("Decl", "ConstantExpr"))
            ],
        ]

    tree = subprocess.run(
        ["clang-19", "-xc", "-", "-fsyntax-only", "-Xclang", "-ast-dump=json"],
        input="#include <stddef.h>\n#include <stdint.h>\n" + source,
        text=True,
        stdout=subprocess.PIPE,
        check=True,
    ).stdout
    every = (json.dumps(described(node)) for node in json.loads(tree)["inner"])
    return {each for each in every if "icemetrics" in each.lower()}


class ApiPage(unittest.TestCase):
    maxDiff = None

    def test_it_has_every_public_name(self):
        self.assertEqual(missing_from(PAGE), [])

    def test_a_missing_type_or_inherited_member_would_be_found(self):
        self.assertEqual(
            missing_from(PAGE.replace("`stop_timer()`", "")),
            ["commit::stop_timer", "scan::stop_timer"],
        )
        self.assertIn("walk_step::walk_step", missing_from(PAGE.replace("walk_step", "")))

    def test_its_signatures_and_fields_are_the_declared_ones(self):
        self.assertEqual(false_claims(PAGE), [])

    def test_a_wrong_type_argument_or_name_would_be_found(self):
        for right, wrong in (
            ("int32_t schema_id", "int64_t schema_id"),
            ("bool enabled()", "int enabled()"),
            ("file_skipped(content)", "file_skipped(content, count)"),
            ("table with_reporter(reporter)", "table with_reporter(reporter) noexcept"),
            ("string reason", "string cause"),
        ):
            self.assertEqual(set(false_claims(PAGE.replace(f"`{right}`", f"`{wrong}`"))), {wrong})

    def test_its_c_declarations_are_the_headers(self):
        header = c_declarations((INCLUDE / "icemetrics/icemetrics.h").read_text())
        self.assertGreater(len(header), 90)
        self.assertEqual(
            c_declarations("".join(re.findall(r"^```c\n(.*?)^```", PAGE, re.M | re.S))), header
        )

    def test_it_has_every_macro(self):
        names = set()
        for path in INCLUDE.rglob("*.h*"):
            text = path.read_text()
            names |= set(re.findall(r"^#define (\w+)", text, re.M)) - set(
                re.findall(r"^#undef (\w+)", text, re.M)
            )
        self.assertEqual({name for name in names - names_in(PAGE) if name[-2:] != "_H"}, set())

    def test_no_signature_holds_a_detail_name(self):
        functions = [
            (owner, node)
            for owner, node in DECLARED
            if re.search("Function|Method|Constructor|Field", node.kind)
        ]
        self.assertGreater(len(functions), 500)
        hidden = private_concepts(TREE)
        self.assertIn("accepts", hidden)
        self.assertEqual(
            {
                f"{owner}::{node.name}: {written}"
                for owner, node in functions
                for written in node.signature()
                if "detail::" in written or written in hidden
            },
            set(),
        )


unittest.main(argv=sys.argv[:1])
