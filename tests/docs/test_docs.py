"""The manual against the code. Usage: test_docs.py SOURCE_DIR OTEL_PREFIX METRICS_PAGE"""

import re
import subprocess
import sys
import unittest
from pathlib import Path

SOURCE, OTEL, METRICS_PAGE = Path(sys.argv[1]), *sys.argv[2:4]
PAGES = [SOURCE / "README.md", *sorted(SOURCE.glob("docs/*.md"))]


class Manual(unittest.TestCase):
    def test_the_code_on_each_page_compiles(self):
        for page in PAGES:
            blocks = re.findall(r"^```cpp\n(.*?)^```", page.read_text(), re.M | re.S)
            code = "\n".join(blocks)  # a later block of a page may build on an earlier one
            if not blocks or ("otel.hpp" in code and not OTEL):
                continue
            with self.subTest(page.name):
                done = subprocess.run(
                    ["c++", "-std=c++20", "-Wall", "-Werror", f"-I{SOURCE}/include",
                     *(["-isystem", f"{OTEL}/include"] if OTEL else []),
                     "-fsyntax-only", "-xc++", "-"],
                    input=code, text=True, capture_output=True)
                self.assertEqual(done.returncode, 0, done.stderr[:4000])

    def test_the_page_of_metrics_is_current(self):
        generated = subprocess.run([METRICS_PAGE], check=True, text=True, stdout=subprocess.PIPE)
        self.assertEqual((SOURCE / "docs/metrics.md").read_text(), generated.stdout)

    def test_links_lead_somewhere_and_the_readme_lists_every_page(self):
        for page in PAGES:
            prose = re.sub(r"^```.*?^```|`[^`\n]*`", "", page.read_text(), flags=re.M | re.S)
            for target in re.findall(r"\]\((?!https?:)([^)#]+)", prose):
                self.assertTrue((page.parent / target).exists(), f"{page.name}: {target}")
        for page in PAGES[1:]:
            self.assertIn(f"(docs/{page.name})", PAGES[0].read_text())


unittest.main(argv=sys.argv[:1])
