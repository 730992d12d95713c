from dataclasses import replace

from mmtau.records import Ending
from mmtau.runner.live.check_call import _describe
from tests.support.duplex import timetabled_call
from tests.support.lamp import Script


def test_a_check_that_mmtau_broke_off_doesnt_call_the_agent_deaf():
    only_greeted = timetabled_call(Script("Yes?"), hang_up_ms=3000)
    assert "may not hear" in _describe(only_greeted, "the agent", "en")
    too_slow = replace(only_greeted, ending=Ending.USER_ERROR)
    assert "may not hear" not in _describe(too_slow, "the agent", "en")
