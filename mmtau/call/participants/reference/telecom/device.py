"""The scripted caller's phone, and what the caller can do on it.

A *check* looks at settings, a *fix* changes a setting, and a *test* tries whether service, mobile
data or picture messaging (MMS) works. The APN (access point name) is the setting for reaching the
carrier's data network, and the MMSC is the carrier's server for picture messages.
"""

from collections.abc import Callable
from typing import NamedTuple

from mmtau.call.context import CallerContext
from mmtau.call.participants.reference.phrasebook import Phrase
from mmtau.records import ToolRequest


class _Switch(NamedTuple):
    """An on/off setting: the tool that shows it, its label, its right value, and its toggle."""

    screen_tool: str
    label: str
    wanted: str
    toggle_tool: str


def _tool(name: str, **arguments: str) -> ToolRequest:
    return ToolRequest(name=name, arguments=dict(arguments))


_SCREENS = {
    "check_network": (_tool("check_network_status"), _tool("check_network_mode_preference")),
    "check_apn": (_tool("check_apn_settings"),),
    "check_saver": (_tool("check_data_restriction_status"),),
    "check_vpn": (_tool("check_vpn_status"),),
    "check_wifi_calling": (_tool("check_wifi_calling_status"),),
    "check_permissions": (_tool("check_app_permissions", app_name="messaging"),),
}
"""For each check that the agent may ask for, the tool calls that show its screens."""
_FINDINGS: dict[str, tuple[str, Callable[[str], bool]]] = {
    "airplane_on": ("Airplane mode", lambda shown: shown == "on"),
    "sim_missing": ("SIM card", lambda shown: shown == "not detected"),
    "sim_locked": ("SIM card", lambda shown: "locked" in shown),
    "data_off": ("Mobile data", lambda shown: shown == "off"),
    "old_network": ("Network mode", lambda shown: shown == "2g_only"),
    "saver_on": ("Data saver", lambda shown: shown == "on"),
    "vpn_on": ("VPN", lambda shown: shown == "connected"),
    "wifi_calling_on": ("Wi-Fi calling", lambda shown: shown == "on"),
    "apn_broken": ("APN name", lambda shown: shown == "broken"),
    "apn_prepaid": ("APN name", lambda shown: shown == "prepaid"),
    "mmsc_missing": ("MMSC URL", lambda shown: shown == "not set"),
    "no_sms_permission": ("Permissions", lambda shown: "sms" not in shown),
    "no_storage_permission": ("Permissions", lambda shown: "storage" not in shown),
}
"""The wrong settings that a check can find.

The key is the phrase that reports the setting. The value is the setting's label on the screen, and
a function that returns True if the value shown is wrong.
"""
_SWITCHES = {
    "airplane_off": _Switch("check_network_status", "Airplane mode", "off", "toggle_airplane_mode"),
    "data_on": _Switch("check_network_status", "Mobile data", "on", "toggle_data"),
    "roaming_on": _Switch("check_network_status", "Data roaming", "on", "toggle_roaming"),
    "saver_off": _Switch(
        "check_data_restriction_status", "Data saver", "off", "toggle_data_saver_mode"
    ),
    "wifi_calling_off": _Switch(
        "check_wifi_calling_status", "Wi-Fi calling", "off", "toggle_wifi_calling"
    ),
}
"""The fixes that set a switch. The caller looks first, and flips it only if it is wrong."""
_ACTIONS = {
    "reseat_sim": _tool("reseat_sim_card"),
    "prefer_5g": _tool("set_network_mode_preference", mode="4g_5g_preferred"),
    "vpn_off": _tool("disconnect_vpn"),
    "reset_apn": _tool("reset_apn_settings"),
    "restart": _tool("reboot_device"),
}
"""The fixes that take one tool call."""

CHECKS = _SCREENS.keys()
FIXES = {*_SWITCHES, *_ACTIONS, "grant_permissions"}


class Device:
    """Operates the caller's phone through the caller's tools."""

    def __init__(self, context: CallerContext) -> None:
        self._context = context

    def check(self, check: str) -> list[Phrase]:
        """Looks at the screens of one of `CHECKS`, and returns a phrase for each wrong setting."""
        shown = self._use(*_SCREENS[check])
        findings = []
        for key, (label, is_wrong) in _FINDINGS.items():
            if label in shown and is_wrong(shown[label]):
                findings.append(Phrase(key))
        return findings

    def fix(self, fix: str) -> None:
        """Applies one of `FIXES` to the phone."""
        if fix in _ACTIONS:
            self._use(_ACTIONS[fix])
        elif fix in _SWITCHES:
            switch = _SWITCHES[fix]
            shown = self._use(_tool(switch.screen_tool))
            if shown[switch.label] != switch.wanted:
                self._use(_tool(switch.toggle_tool))
        else:
            granted = self._use(*_SCREENS["check_permissions"])["Permissions"]
            for needed in ("sms", "storage"):
                if needed not in granted:
                    self._use(
                        _tool("grant_app_permission", app_name="messaging", permission=needed)
                    )

    def pay(self) -> Phrase:
        """Pays the payment request, if there is one, and returns what to say about it."""
        if self._use(_tool("check_payment_request"))["Payment request"] == "none":
            return Phrase("no_request")
        self._use(_tool("make_payment"))
        return Phrase("paid")

    def test(self, problem: str) -> tuple[bool, Phrase]:
        """Tests the phone for one kind of problem. Returns whether it works, and what to say."""
        if problem == "service_issue":
            works = " signal" in self._use(_tool("check_status_bar"))["Status bar"]
            return works, Phrase("has_service" if works else "no_service")
        if problem == "mms_issue":
            works = self._use(_tool("can_send_mms"))["Picture message"] == "sent"
            return works, Phrase("sent" if works else "not_sent")
        speed = self._use(_tool("run_speed_test"))["Speed test"]
        key = {"excellent": "fast", "no connection": "offline"}.get(speed, "slow")
        return speed == "excellent", Phrase(key, speed=speed)

    def _use(self, *requests: ToolRequest) -> dict[str, str]:
        """Calls tools, and returns the "label: value" rows of their results as a dictionary."""
        shown = {}
        for call in self._context.call_all(requests, ""):
            for row in call.result.split("\n"):
                label, _, value = row.partition(": ")
                shown[label] = value
        return shown
