"""`-p metrics-reporter-impl=otel`, on the real SDK's exporter."""

import unittest

from collector import WithCollector, scan
from loopback_catalog import loopback_catalog


class Otlp(WithCollector):
    def test_the_series_are_exported_at_the_latest_when_it_stops(self):
        with loopback_catalog(status=200) as receiver:
            collector = self.start(
                "-p",
                "metrics-reporter-impl=otel",
                environment={
                    "OTEL_EXPORTER_OTLP_ENDPOINT": receiver.uri,
                    "OTEL_EXPORTER_OTLP_PROTOCOL": "http/json",
                },
            )
            for number in range(3):
                collector.post(scan(number))
            self.assertEqual(collector.stop(), 0)
        path, _, body = receiver.posted[-1]
        series = {
            each["name"]: each for each in body["resourceMetrics"][0]["scopeMetrics"][0]["metrics"]
        }
        [point] = series["iceberg.scan.result.data_files"]["sum"]["dataPoints"]
        self.assertEqual((path, int(point["asInt"])), ("/v1/metrics", 3))
        self.assertEqual(
            series["iceberg.scan.planning.duration"]["histogram"]["dataPoints"][0][
                "explicitBounds"
            ][0],
            0.1,
        )


unittest.main()
