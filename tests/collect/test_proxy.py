"""The manual's lines for nginx, in nginx."""

import http.client
import json
import re
import shutil
import socket
import subprocess
import sys
import unittest

from collector import FIXTURES, PATH, WithCollector, eventually, scan
from loopback_catalog import loopback_catalog

if not shutil.which("nginx"):
    print("SKIPPED: nginx is not on the PATH")
    sys.exit(77)

LINES = re.search(
    r"^```nginx\n(.*?)^```", (FIXTURES.parents[1] / "docs/collector.md").read_text(), re.M | re.S
)[1]


class Proxy(WithCollector):
    def test_only_the_metrics_path_goes_to_the_collector(self):
        collector = self.start(environment={"ICEMETRICS_COLLECT_TOKEN": "THE_COLLECTORS_TOKEN"})
        catalog = self.enterContext(loopback_catalog())
        front = self.folder / "front.socket"
        temporary = "".join(
            f"{kind}_temp_path .;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        (self.folder / "nginx.conf").write_text(f"""
            daemon off; master_process off; pid pid; events {{}}
            http {{ access_log off; {temporary}
                server {{ listen unix:{front};
                    location / {{ proxy_pass {catalog.uri}; }}
                    {LINES.replace("9464", collector.port)} }} }}""")
        nginx = self.enterContext(
            subprocess.Popen(["nginx", "-p", self.folder, "-c", "nginx.conf", "-e", "stderr"])
        )
        self.addCleanup(nginx.terminate)
        eventually(front.exists)

        others = ["/v1/main/namespaces/db/tables/metrics", "/v1/namespaces/db/tables/t"]
        for path in (PATH, "/api/v1/namespaces/a%1Fb/tables/t/metrics", *others):
            connection = http.client.HTTPConnection("catalog")
            connection.sock = socket.socket(socket.AF_UNIX)
            eventually(lambda: connection.sock.connect_ex(str(front)) == 0)
            connection.request("POST", path, json.dumps(scan()), {"Authorization": "Bearer theirs"})
            self.assertEqual(connection.getresponse().status, 204)
            connection.close()
        self.assertEqual(len(self.rows()), 2)
        self.assertEqual(
            [posted[:2] for posted in catalog.posted], [(path, "Bearer theirs") for path in others]
        )


unittest.main()
