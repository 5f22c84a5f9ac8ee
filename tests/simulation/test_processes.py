import os
import signal

import psutil
import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals")


@pytest.mark.slow
@pytest.mark.parametrize("stop", ["SIGKILL", "SIGINT"])
def test_no_worker_outlives_its_parent(spawn, wait_until, hanging, assert_all_end, tmp_path, stop):
    parent = spawn("-m", "mstools", "simulate", "--strategy", hanging, "--jobs", 2)
    wait_until((tmp_path / "hung").exists, parent)
    children = psutil.Process(parent.pid).children(recursive=True)
    parent.send_signal(getattr(signal, stop))
    assert_all_end(children)
