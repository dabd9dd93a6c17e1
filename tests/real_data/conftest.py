"""Checks against real data and outside programs. `.ci/run` installs what they need and runs them with pytest."""

import pytest
from harness import NLM_FILES, documents, run


@pytest.fixture(scope="session")
def nlm_documents(tmp_path_factory):
    work = tmp_path_factory.mktemp("nlm")
    run(work, *NLM_FILES, "--until", "ingest")
    return documents(work)
