import os
import shutil
import uuid

import pytest
from helpers import EN, JA, KEYWORDS
from stand_in import StandIn

from taiyaku import miner
from taiyaku.indexer.engines.cluster import connection
from taiyaku.indexer.engines.cluster.connection import Connection
from taiyaku.indexer.engines.cluster.indices import marks

CLUSTERS = os.environ.get("TAIYAKU_TEST_CLUSTER", "").split()


@pytest.fixture(scope="session")
def mined(tmp_path_factory):
    """The example, mined once. Tests only read it."""
    folder = tmp_path_factory.mktemp("mined") / "work"
    miner.run(JA, EN, workspace=folder)
    return folder


@pytest.fixture
def workspace(mined, tmp_path):
    """A copy of the mined example that a test may change."""
    return shutil.copytree(mined, tmp_path / "work")


@pytest.fixture(scope="session")
def aligned(tmp_path_factory):
    """The example's keyword lists, aligned and joined once."""
    folder = tmp_path_factory.mktemp("aligned") / "work"
    miner.keywords(KEYWORDS, workspace=folder)
    miner.pivot(workspace=folder)
    return folder


@pytest.fixture
def aligned_copy(aligned, tmp_path):
    return shutil.copytree(aligned, tmp_path / "aligned")


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = os.environ.get("TAIYAKU_TEST_CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    if chromium is None:
        pytest.skip("no chromium on PATH, and TAIYAKU_TEST_CHROMIUM is not set")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """Fails the test on any script error."""
    context = browser.new_context(viewport={"width": 1360, "height": 860})
    context.set_default_timeout(10_000)
    opened, errors = context.new_page(), []
    opened.on("pageerror", errors.append)
    yield opened
    context.close()
    assert not errors


@pytest.fixture(scope="session", params=CLUSTERS or [None])
def server(request):
    if request.param is None:
        pytest.skip("no cluster: set TAIYAKU_TEST_CLUSTER to the URLs of Elasticsearch or OpenSearch servers")
    return request.param


@pytest.fixture
def admin(server):
    return Connection([server])


@pytest.fixture
def prefix(admin):
    """A prefix of this test's own. Whatever is under it goes afterwards."""
    name = f"taiyaku-test-{uuid.uuid4().hex[:8]}"
    yield name
    for index in marks(admin, name):
        admin.request("DELETE", f"/{index}")


@pytest.fixture
def stand_in(server, monkeypatch):
    monkeypatch.setattr(connection, "PAUSES", (0, 0, 0))
    if server != CLUSTERS[0]:
        pytest.skip("faults are injected in front of the first server only")
    with StandIn(server) as running:
        yield running
