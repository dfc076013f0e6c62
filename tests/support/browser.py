"""Headless Chromium, driven through the DevTools protocol on a pipe."""

import json
import os
import shutil
import subprocess
from contextlib import contextmanager
from itertools import count

FLAGS = ["--headless", "--remote-debugging-pipe", "--hide-scrollbars", "--disable-background-networking"]
FLAGS += ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost"]
SETTLED = """new Promise(done => {
    const paint = () => requestAnimationFrame(() => requestAnimationFrame(done));
    document.readyState == "complete" ? paint() : addEventListener("load", paint);
})"""


class Browser:
    def __init__(self, process):
        self.process, self.numbers, self.unread, self.session = process, count(), b"", {}
        tab = self.send("Target.createTarget", url="about:blank")
        self.session = self.send("Target.attachToTarget", flatten=True, **tab)

    def send(self, method, **params):
        message = {"id": next(self.numbers), "method": method, "params": params} | self.session
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        self.process.stdin.flush()
        while True:
            while b"\0" not in self.unread:
                chunk = self.process.stdout.read1()
                assert chunk, "Chromium stopped, or ran out of time"
                self.unread += chunk
            text, _, self.unread = self.unread.partition(b"\0")
            if (reply := json.loads(text)).get("id") == message["id"]:
                assert "error" not in reply, reply
                return reply["result"]

    def resize(self, width, height):
        size = {"width": width, "height": height}
        self.send("Emulation.setDeviceMetricsOverride", deviceScaleFactor=1, mobile=False, **size)

    def open(self, url):
        assert "errorText" not in self.send("Page.navigate", url=url), url
        self.value(SETTLED)

    def value(self, script):
        """What a JavaScript expression gives. `all(selector)` is an array of elements."""
        script = f"{{ const all = (css, within = document) => [...within.querySelectorAll(css)]; {script} }}"
        reply = self.send("Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")


@contextmanager
def chromium(profile, seconds=600):
    program = shutil.which("chromium")
    assert program, "these tests need chromium on the PATH; .ci/run installs it"
    flags = [*FLAGS, f"--user-data-dir={profile}", *(["--no-sandbox"] if os.geteuid() == 0 else [])]
    # Chromium reads commands from descriptor 3 and answers on 4.
    command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 >&2', "sh", "timeout", str(seconds), program, *flags]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            yield Browser(process)
        finally:
            process.terminate()
