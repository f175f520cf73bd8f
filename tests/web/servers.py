"""The app as a user starts it, and the requests that its page makes."""

import http.client
import json
import re
import subprocess
import sys
import time
from typing import ClassVar
from urllib.parse import parse_qs, urlencode, urlsplit

from tests.web.readers import PATIENCE


class Refused(Exception):
    pass


class Server:
    _ports: ClassVar[set[int]] = set()

    def __init__(self, path):
        command = [sys.executable, "-m", "topictide", "app", path, "--no-browser"]
        self.process = subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        )
        self.address = re.search(r"http://\S+", self.process.stdout.readline())[0]
        parts = urlsplit(self.address)
        self.port, self.root = parts.port, parts.path
        self.run = parse_qs(parts.query).get("run", [None])[0]
        self._ports.add(self.port)

    @classmethod
    def has(cls, url):
        return any(url.startswith(f"http://127.0.0.1:{port}/") for port in cls._ports)

    def close(self):
        self.process.kill()
        self.process.communicate()

    def request(self, method, path, body=None, headers=()):
        """A path that begins with "/" lacks the token."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        try:
            whole = path if path.startswith("/") else self.root + path
            connection.request(method, whole, body, dict(headers))
            response = connection.getresponse()
            return response.status, response.read(), response.headers
        finally:
            connection.close()

    def _call(self, method, path, given, body=None):
        status, found, _ = self.request(
            method, f"{path}?{urlencode({'with': json.dumps(given)})}", body
        )
        if status != 200:
            raise Refused(json.loads(found)["error"])
        return found

    def _with_run(self, given):
        return {"run": self.run} | given if self.run else given

    def ask(self, name, /, **given):
        return json.loads(self._call("GET", f"ask/{name}", self._with_run(given)))

    def do(self, name, /, **given):
        return json.loads(self._call("POST", f"do/{name}", {}, json.dumps(self._with_run(given))))

    def download(self, **given):
        return self._call("GET", "download", self._with_run(given))

    def upload(self, name, body, batch="abcdef12"):
        self._call("PUT", "upload", {"batch": batch, "name": name}, body)
        return batch

    def job(self, is_there=lambda job: job.get("done")):
        deadline = time.monotonic() + PATIENCE
        while not is_there(job := self.ask("pulse")["job"]):
            assert time.monotonic() < deadline and not job.get("done"), job
            time.sleep(0.02)
        return job
