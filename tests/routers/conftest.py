import pytest
from sample_folder import fill

from nlsh.dispatch import Dispatcher
from nlsh.routers.local.router import LocalRouter

SHIPPED = LocalRouter()


@pytest.fixture(autouse=True)
def one_loaded_model(monkeypatch):
    monkeypatch.setattr(Dispatcher, "local_router", SHIPPED)


@pytest.fixture
def sample(nlsh):
    fill(nlsh)
    return nlsh
