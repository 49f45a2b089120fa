"""The tidemark process: started on first use, shared by all threads, and started again after it dies or hangs."""

import itertools
import json
import logging
import queue
import subprocess
import threading
from pathlib import Path

logger = logging.getLogger(__name__)

PLUGIN = Path(__file__).parent


class ChildError(Exception):
    """The child refused a call, died or hung."""


class _Process:
    """One run of the child. Threads do its reading and writing, so that no caller blocks on a pipe."""

    def __init__(self):
        launch = json.loads((PLUGIN / "child.json").read_text(encoding="utf-8"))
        self.timeout = launch["timeoutSeconds"]
        self.inboxes = {}
        self.outbox = queue.SimpleQueue()
        self.ended = threading.Event()
        self.popen = subprocess.Popen(
            [*launch["command"], "--home", str(PLUGIN.parent.parent)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            # Ctrl+C is for Hermes. The child ends when its input does.
            start_new_session=True,
        )
        for work in (self._read, self._write, self._log):
            threading.Thread(target=work, name="tidemark", daemon=True).start()

    def is_running(self):
        return not self.ended.is_set() and self.popen.poll() is None

    def send(self, message):
        self.outbox.put(json.dumps(message, default=str, allow_nan=False).encode() + b"\n")

    def end(self):
        self.ended.set()
        self.popen.kill()
        self.popen.wait()
        self.outbox.put(None)
        for inbox in list(self.inboxes.values()):
            inbox.put({"error": "the tidemark process ended; Hermes' log says why"})

    def _read(self):
        try:
            for line in self.popen.stdout:
                message = json.loads(line)
                self.inboxes.get(message["id"], queue.SimpleQueue()).put(message)
        except ValueError as error:
            logger.warning("tidemark: unreadable reply: %s", error)
        finally:
            self.end()

    def _write(self):
        try:
            with self.popen.stdin as stdin:
                for line in iter(self.outbox.get, None):
                    stdin.write(line)
                    stdin.flush()
        except OSError:
            self.end()

    def _log(self):
        for line in self.popen.stderr:
            logger.warning("%s", line.decode(errors="replace").rstrip())


_lock = threading.Lock()
_ids = itertools.count(1)
_process = None


def _running():
    global _process
    with _lock:
        if _process is None or not _process.is_running():
            _process = _Process()
        return _process


def call(method, params, answer):
    """The result of one call. Meanwhile `answer(**question)` makes the model requests that the child asks for."""
    try:
        return _exchange(_running(), {"id": next(_ids), "method": method, "params": params}, answer)
    except (OSError, ValueError) as error:
        raise ChildError(f"{error} (if tidemark or Node has moved, run `tidemark hermes install` again)") from error


def _exchange(process, request, answer):
    inbox = process.inboxes[request["id"]] = queue.SimpleQueue()
    try:
        if process.ended.is_set():
            raise ChildError("the tidemark process ended; Hermes' log says why")
        process.send(request)
        while "question" in (message := inbox.get(timeout=process.timeout)):
            try:
                process.send({"answers": message["number"], "result": answer(**message["question"])})
            except Exception as error:
                process.send({"answers": message["number"], "error": str(error)})
    except queue.Empty:
        process.end()
        raise ChildError(f"the tidemark process gave no answer in {process.timeout} s") from None
    finally:
        del process.inboxes[request["id"]]
    if "error" in message:
        raise ChildError(message["error"])
    return message.get("result")
