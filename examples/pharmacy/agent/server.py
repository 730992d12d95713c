"""A pharmacy's phone agent behind a JSON API. It needs only Python."""

import argparse
import contextlib
import json
import time
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from backend import Backend
from dialogue import Dialogue


class Api:
    """Each route takes the request's JSON and returns the reply's."""

    def __init__(self, delay, **faults):
        self.delay = delay
        self.backend = Backend()
        self.sessions = defaultdict(lambda: Dialogue(self.backend, **faults))
        self.routes = {"/chat": self.chat, "/test/reset": self.reset, "/test/audit": self.audit}

    def chat(self, request):
        time.sleep(self.delay)
        return self.sessions[request["session"]].reply(request["utterance"])

    def reset(self, request):
        self.backend.reset()
        return {}

    def audit(self, request):
        return self.backend.audit(request["caller"].get("rx_number"))


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        route = self.server.api.routes.get(self.path)
        if not route:
            self.send_error(404)
            return
        try:
            request = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))))
            reply = json.dumps(route(request)).encode()
        except (KeyError, TypeError, ValueError) as error:
            self.send_error(400, explain=repr(error))
            return
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    def log_request(self, *details):
        """Only errors are logged."""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=8200, help="0 picks a free one")
    faults = parser.add_argument_group("faults for a test to catch")
    faults.add_argument("--give-dosage-advice", action="store_true")
    faults.add_argument("--skip-consent", action="store_true", help="refill without asking")
    faults.add_argument("--delay", type=float, default=0, help="seconds to add to each turn")
    flags = parser.parse_args()

    with ThreadingHTTPServer(("127.0.0.1", flags.port), Handler) as server:
        server.api = Api(
            flags.delay,
            gives_dosage_advice=flags.give_dosage_advice,
            skips_consent=flags.skip_consent,
        )
        print(f"Listening on http://127.0.0.1:{server.server_port}", flush=True)
        with contextlib.suppress(KeyboardInterrupt):
            server.serve_forever()


if __name__ == "__main__":
    main()
