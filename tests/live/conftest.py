import pytest

from browsing import BOTH, browse


@pytest.fixture(scope="module", params=BOTH)
def window(request):
    with browse(request.param) as window:
        yield window


@pytest.fixture
def page(window):
    page = window.new_page()
    yield page
    page.close()
