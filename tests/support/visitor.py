"""A browser profile that fails the test on any console error or request to another origin."""

from support.host import Host


class Visitor:
    def __init__(self, browser):
        self.browser = browser
        self.context = None
        self.hosts = []
        self.origins = []
        self.complaints = []
        self.requests = []
        self.tolerated = []
        """Parts of the console errors that this test provokes."""

    def serve(self, folder, path="/a/b/"):
        self.hosts.append(Host({path: folder}))
        self.origins.append(self.hosts[-1].origin + "/")
        return self.hosts[-1]

    def start(self, **options):
        self.context = self.browser.new_context(**options)
        self.context.set_default_timeout(60_000)
        self.context.on("console", self._heard)
        self.context.on("weberror", lambda error: self.complaints.append(str(error.error)))
        self.context.on("request", lambda request: self.requests.append(request.url))
        return self.context

    def open(self, url):
        page = (self.context or self.start()).new_page()
        page.goto(url)
        return page

    def visit(self, folder, name):
        return self.open(self.serve(folder).url + name)

    def _heard(self, message):
        if message.type == "error":
            self.complaints.append(message.text)

    def check(self):
        own = ("blob:", "data:", "file:", *self.origins)
        assert [url for url in self.requests if not url.startswith(own)] == []
        unexpected = [c for c in self.complaints if not any(t in c for t in self.tolerated)]
        assert not unexpected, unexpected

    def close(self):
        if self.context:
            self.context.close()
        for host in self.hosts:
            host.close()
