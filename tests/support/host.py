"""A static host on loopback, with no special headers, whose files a test can swap or break."""

import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit


class Host(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, folders):
        """*folders* maps a URL path, such as "/a/b/", to the folder that it serves."""
        super().__init__(("127.0.0.1", 0), Handler)
        self.folders = dict(folders)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.url = self.origin + next(iter(self.folders))
        self.requests = []
        self.headers = {}
        self.has_pretty_urls = False
        """As on Netlify, x.html redirects to x."""
        self.intercept = lambda path: None
        """Given a request's path, returns None, or (status, content type, body) to answer with."""
        self.closed = threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def withhold(self, part):
        """Answer no request whose path has this *part*, until the host closes."""
        self.intercept = lambda path: part in path and self.closed.wait() and None

    def close(self):
        """Refuse connections from now on: the one sure way to take a service worker offline."""
        self.closed.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        pass


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        path = unquote(urlsplit(self.path).path)
        self.server.requests.append(path)
        if self.server.has_pretty_urls and path.endswith(".html"):
            self.send_response(301)
            self.send_header("Location", path.removesuffix(".html").removesuffix("index"))
            return self.end_headers()
        if not (answer := self.server.intercept(path)):
            del self.headers["If-Modified-Since"]  # Two editions can be built within a second.
            return super().do_GET()
        self.send_response(answer[0])
        self.send_header("Content-Type", answer[1])
        self.end_headers()
        return self.wfile.write(answer[2])

    def translate_path(self, path):
        path = unquote(urlsplit(path).path)
        for prefix, folder in sorted(self.server.folders.items(), reverse=True):
            if path.startswith(prefix):
                file = Path(folder) / (path.removeprefix(prefix) or "index.html")
                return (
                    f"{file}.html" if self.server.has_pretty_urls and not file.suffix else str(file)
                )
        return ""

    def end_headers(self):
        for name, value in self.server.headers.items():
            self.send_header(name, value)
        super().end_headers()

    def log_message(self, *args):
        pass
