"""docs/api.md against the headers. Usage: test_api_page.py SOURCE_DIR OTEL_PREFIX"""

import re
import sys
import unittest
from pathlib import Path

from public_names import library_tree, private_concepts, public_declarations

SOURCE, OTEL = Path(sys.argv[1]), sys.argv[2]
INCLUDE = SOURCE / "include"
HEADERS = [path.name for path in sorted(INCLUDE.glob("icemetrics/*.hpp"))
           if path.name != "src.hpp" and (OTEL or path.name != "otel.hpp")]
PAGE = (SOURCE / "docs/api.md").read_text()
TREE = library_tree("".join(f"#include <icemetrics/{name}>\n" for name in HEADERS), f"-I{INCLUDE}",
                    *(["-isystem", f"{OTEL}/include"] if OTEL else []))
DECLARED = list(public_declarations(TREE))


def names_in(text):
    """Those in code, and in a heading."""
    code = " ".join(re.findall(r"`[^`]*`|^#.*", text, re.M))
    return set(re.findall(r"operator(?:\[\]|\*|->|\+=)|\w+", code))


def missing_from(page):
    """A member must stand in a section that names its type."""
    sections = [names_in(section) for section in re.split(r"^(?=#)", page, flags=re.M)]
    return sorted({f"{owner}::{node.name}" for owner, node in DECLARED
                   if node.name and not re.match(r"~|operator==?$", node.name)
                   and not (node.kind == "EnumConstantDecl" and owner.endswith("_metric"))
                   and not any({owner, node.name} <= names for names in sections)})


class ApiPage(unittest.TestCase):
    maxDiff = None

    def test_it_has_every_public_name(self):
        self.assertEqual(missing_from(PAGE), [])

    def test_a_missing_type_or_inherited_member_would_be_found(self):
        self.assertEqual(missing_from(PAGE.replace("`stop_timer()`", "")),
                         ["commit::stop_timer", "scan::stop_timer"])
        self.assertIn("walk_step::walk_step", missing_from(PAGE.replace("walk_step", "")))

    def test_it_has_every_name_of_the_c_interface_and_every_macro(self):
        names = set(re.findall(r"\b(?:icemetrics|ICEMETRICS)_\w+",
                               (INCLUDE / "icemetrics/icemetrics.h").read_text()))
        for path in INCLUDE.rglob("*.hpp"):
            text = path.read_text()
            names |= (set(re.findall(r"^#define (\w+)", text, re.M))
                      - set(re.findall(r"^#undef (\w+)", text, re.M)))
        self.assertEqual({name for name in names - names_in(PAGE) if name[-2:] != "_H"}, set())

    def test_no_signature_holds_a_detail_name(self):
        functions = [(owner, node) for owner, node in DECLARED
                     if re.search("Function|Method|Constructor|Field", node.kind)]
        self.assertGreater(len(functions), 500)
        hidden = private_concepts(TREE)
        self.assertIn("accepts", hidden)
        self.assertEqual({f"{owner}::{node.name}: {written}" for owner, node in functions
                          for written in node.signature()
                          if "detail::" in written or written in hidden}, set())


unittest.main(argv=sys.argv[:1])
