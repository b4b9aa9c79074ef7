"""Firefox as Debian ships it, driven by WebDriver. Playwright needs a build of its own, or a newer one."""

import contextlib
import os

import httpx

from bayesd.toolchain.conda import conda_environment
from tests.browsing import PATIENCE_SECONDS, installed
from tests.deployment import Part, accepts, free_port
from tests.serving import eventually

END, ENTER = "\ue010", "\ue007"

_OFFLINE = {
    "network.dns.disabled": True,  # the tests' servers have addresses, not names
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.http.http3.enable": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.region.network.url": "",
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.update.enabled": False,
    "identity.fxaccounts.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
}


class Firefox:
    """Elements are named by XPath, and waited for."""

    def __init__(self, driver, session):
        self._driver, self._session = driver, session

    def open(self, url):
        self._send("POST", "url", url=url)

    def click(self, path):
        self._send("POST", f"{self._element(path)}/click")

    def type(self, path, text):
        self._send("POST", f"{self._element(path)}/value", text=text)

    def property(self, path, name):
        return self._send("GET", f"{self._element(path)}/property/{name}")

    def _element(self, path):
        (reference,) = self._send("POST", "element", using="xpath", value=path).values()
        return f"element/{reference}"

    def _send(self, method, command, **body):
        return _value(
            self._driver.request(
                method, f"/session/{self._session}/{command}", json=body if method == "POST" else None
            )
        )


def _value(response):
    assert response.is_success, response.text[:500]
    return response.json()["value"]


def _from_conda(name):
    return str(conda_environment(name, [name], print) / "bin" / name)


@contextlib.contextmanager
def firefox(directory):
    program, port = installed("FIREFOX", "firefox-esr", "firefox") or _from_conda("firefox"), free_port()
    command = [_from_conda("geckodriver"), f"--port={port}", f"--profile-root={directory}"]
    # Without the last, Firefox ignores `services.settings.server`.
    environment = {"PATH": os.environ["PATH"], "HOME": str(directory), "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}
    wanted = {
        "acceptInsecureCerts": True,
        "timeouts": {"implicit": 1000 * PATIENCE_SECONDS},
        "moz:firefoxOptions": {"binary": program, "args": ["-headless"], "prefs": _OFFLINE},
    }
    with contextlib.ExitStack() as stack:
        stack.callback(Part(directory / "geckodriver.log", command, environment).stop)
        eventually(lambda: accepts(port))
        url = f"http://127.0.0.1:{port}"
        driver = stack.enter_context(
            httpx.Client(base_url=url, timeout=2 * PATIENCE_SECONDS, trust_env=False)
        )
        session = _value(driver.post("/session", json={"capabilities": {"alwaysMatch": wanted}}))["sessionId"]
        stack.callback(driver.delete, f"/session/{session}")
        yield Firefox(driver, session)
