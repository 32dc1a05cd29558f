"""Firefox and WebKit, by Selenium. They run where LIKELAB_OTHER_BROWSERS is set, as in .ci/run."""

import os
import shutil
from contextlib import closing

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait
from support.host import Host

pytestmark = pytest.mark.skipif(
    not os.environ.get("LIKELAB_OTHER_BROWSERS"),
    reason="set LIKELAB_OTHER_BROWSERS, with Firefox, geckodriver and WebKitWebDriver on PATH",
)


def firefox():
    options = webdriver.FirefoxOptions()
    options.add_argument("-headless")
    options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox")
    return webdriver.Firefox(options, webdriver.FirefoxService(shutil.which("geckodriver")))


def webkit():
    service = webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"))
    return webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service)


class Cell:
    def __init__(self, driver, name):
        self.driver, self.selector = driver, f'[data-cell$="{name}"]'

    def until(self, condition):
        return WebDriverWait(self.driver, 90, 0.05).until(lambda _: condition())

    def find(self, selector=""):
        found = self.until(
            lambda: self.driver.find_elements(By.CSS_SELECTOR, f"{self.selector} {selector}")
        )
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", found[0])
        return found[0]

    def write(self, code):
        self.find(".code").click()
        self.find("[role=textbox]").send_keys(Keys.CONTROL, "a")
        self.find("[role=textbox]").send_keys(code)

    def press(self, action, state):
        self.find(f"[data-action={action}]").click()
        self.until(lambda: self.find().get_attribute("data-state") == state)
        return self.text

    @property
    def text(self):
        return self.find("[data-output]").get_attribute("textContent")


@pytest.mark.parametrize("launch", [firefox, webkit])
def test_run_plot_stop_input_and_check(sample_site, launch):
    with launch() as driver, closing(Host({"/a/": sample_site})) as host:
        driver.get(host.url + "lesson.html")
        cell = Cell(driver, "/first")
        cell.write("plot(np.arange(3) ** 2, label='squares'); print(np.arange(100001).sum())")
        assert cell.press("run", "done") == "5000050000\n"
        assert "squares" in cell.find("figure").text
        assert cell.find("figure [data-mark=line]")

        cell.write("print('under way'); sum(range(10**15))")
        cell.press("run", "running")
        cell.until(lambda: "under way" in cell.text)
        cell.press("stop", "stopped")

        cell.write("print(int(input('n? ')) * 2)")
        cell.press("run", "waiting")
        cell.find("[data-output] input").send_keys("21", Keys.ENTER)
        cell.until(lambda: cell.text == "n? 21\n42\n")

        cell.write("import functools; g = functools.partial(lambda: g()); g()")
        assert "RecursionError" in cell.press("run", "error")

        driver.refresh()  # This start is from the snapshot.
        exercise = Cell(driver, "exercise:mean")
        exercise.write("def mean(xs): return sum(xs) / len(xs)")
        exercise.press("check", "done")
        assert exercise.find("[data-verdict]").get_attribute("data-verdict") == "passed"


@pytest.mark.parametrize("launch", [firefox, webkit])
def test_embedded_cells_download_python_once(sample_site, launch):
    with launch() as driver, closing(Host({"/a/": sample_site})) as host:
        host.headers = {"Access-Control-Allow-Origin": "*", "Cache-Control": "no-store"}
        for sandbox in "", "sandbox=allow-scripts":
            address = f"{host.url}embed-cell.html#embed=lesson/second"
            page = f'<iframe src="{address}" width=700 height=300 {sandbox}></iframe>'.encode() * 2
            with closing(Host({"/": ""})) as platform:
                platform.intercept = lambda _, page=page: (200, "text/html", page)
                host.requests.clear()
                driver.get(platform.url.replace("127.0.0.1", "localhost"))
                for frame in range(2):
                    driver.switch_to.frame(frame)
                    cell = Cell(driver, "/second")
                    cell.write("print(total + 2)")
                    assert cell.press("run", "done") == "44\n"
                    driver.switch_to.default_content()
            downloads = [path for path in host.requests if "/python/" in path]
            assert downloads
            assert len(downloads) == len(set(downloads))
