"""The manual against the code. Usage: test_docs.py SOURCE_DIR OTEL_PREFIX METRICS_PAGE"""

import json
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from examples import compile_examples

SOURCE, OTEL, METRICS_PAGE = Path(sys.argv[1]), *sys.argv[2:4]
PAGES = [SOURCE / "README.md", *sorted(SOURCE.glob("docs/*.md"))]


class Manual(unittest.TestCase):
    def test_the_code_on_each_page_compiles(self):
        for page in PAGES:
            with self.subTest(page.name):
                self.assertEqual(compile_examples(page, SOURCE / "include", OTEL), "")

    def test_the_readmes_example_runs_with_metrics_on_and_off(self):
        example = re.search(r"^```cpp\n(.*?)^```", PAGES[0].read_text(), re.M | re.S)[1]
        off = re.sub(r"im::context<im::.*?> ", "im::context<> ", example)
        with tempfile.TemporaryDirectory() as folder:
            for code, reports in ((example, ["prod.sales.orders"]), (off, [])):
                subprocess.run(["c++", "-std=c++20", "-Wall", "-Werror", f"-I{SOURCE}/include",
                                "-xc++", "-", "-o", f"{folder}/plan"], text=True, check=True,
                               input=code + "int main() { plan(1); }")
                lines = subprocess.check_output(f"{folder}/plan", text=True).splitlines()
                self.assertEqual([json.loads(line)["table-name"] for line in lines], reports)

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
