"""The spans that the example sink exports. Usage: test_kafka_sink.py KAFKA_SINK"""

import re
import subprocess
import sys
import unittest

ROOT, ERROR = "0" * 16, "Error"


def fields(text, indent):
    return dict(re.findall(rf"^(?:{indent})([\w.-]+) *: (.*)$", text, re.M))


def exported_spans():
    """Each span's fields and attributes, and the same of its links, from the SDK's text form."""
    output = subprocess.run([sys.argv[1]], check=True, text=True, stdout=subprocess.PIPE).stdout
    for text in re.findall(r"^\{\n(.*?)^\}", output, re.M | re.S):
        own, links = text.split("\n  links ")
        yield fields(own, r"  |\t") | {"links": [
            fields(link, r"\t  |\t\t") for link in re.findall(r"\{(.*?)\}", links, re.S)]}


def place(span):
    return int(span["kafka.partition"]), int(span["kafka.offset"])


class Spans(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        spans = list(exported_spans())
        cls.published, ingested, cls.commits = (
            [span for span in spans if span["name"] == name]
            for name in ("publish", "iceberg-sink-ingest", "iceberg-sink-commit"))
        cls.ingested = {place(span): span for span in ingested}

    def test_each_record_continues_its_sources_trace(self):
        self.assertEqual(set(self.ingested), {(0, 0), (0, 1), (0, 2), (1, 0), (1, 1)})
        for source, at in zip(self.published, [(0, 0), (0, 1), (1, 0), (0, 2)], strict=True):
            self.assertEqual(self.ingested[at]["trace_id"], source["trace_id"])
            self.assertEqual(self.ingested[at]["parent_span_id"], source["span_id"])
        self.assertEqual(self.ingested[1, 1]["parent_span_id"], ROOT)

    def test_only_the_bad_row_is_an_error(self):
        self.assertEqual([at for at, span in self.ingested.items() if span["status"] == ERROR],
                         [(0, 1)])

    def test_the_retry_links_to_every_sampled_record_that_was_buffered(self):
        failed, retry = self.commits
        self.assertEqual((failed["status"], retry["status"]), (ERROR, "Unset"))
        self.assertEqual(retry["parent_span_id"], ROOT)
        self.assertEqual(
            {place(link): (link["trace_id"], link["span_id"]) for link in retry["links"]},
            {at: (span["trace_id"], span["span_id"]) for at, span in self.ingested.items()
             if at != (0, 1)})
        self.assertEqual(retry["kafka.offset-ranges"], "[orders/0:0-2,orders/1:0-2]")
        self.assertEqual((retry["iceberg.records"], retry["iceberg.snapshot.id"]), ("5", "1001"))


unittest.main(argv=sys.argv[:1])
