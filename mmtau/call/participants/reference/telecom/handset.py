"""The scripted caller's hands and eyes: what it does on its phone, and what it notices there."""

from collections.abc import Callable

from mmtau.call.context import CallerContext
from mmtau.call.participants.reference.wording import Line
from mmtau.records import ToolRequest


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
_ODDITIES: dict[str, tuple[str, Callable[[str], bool]]] = {
    "airplane_on": ("Airplane mode", lambda shown: shown == "on"),
    "sim_missing": ("SIM card", lambda shown: shown == "not detected"),
    "sim_locked": ("SIM card", lambda shown: "locked" in shown),
    "data_off": ("Mobile data", lambda shown: shown == "off"),
    "old_network": ("Network mode", lambda shown: shown == "2g_only"),
    "saver_on": ("Data saver", lambda shown: shown == "on"),
    "vpn_on": ("VPN", lambda shown: shown == "connected"),
    "wifi_calling_on": ("Wi-Fi calling", lambda shown: shown == "on"),
    "apn_broken": ("APN name", lambda shown: shown == "broken"),
    "mmsc_missing": ("MMSC URL", lambda shown: shown == "not set"),
    "no_sms_permission": ("Permissions", lambda shown: "sms" not in shown),
    "no_storage_permission": ("Permissions", lambda shown: "storage" not in shown),
}
"""What stands out on a screen, by the line that reports it."""
_SWITCHES = {
    "airplane_off": ("check_network_status", "Airplane mode", "off", "toggle_airplane_mode"),
    "data_on": ("check_network_status", "Mobile data", "on", "toggle_data"),
    "roaming_on": ("check_network_status", "Data roaming", "on", "toggle_roaming"),
    "saver_off": ("check_data_restriction_status", "Data saver", "off", "toggle_data_saver_mode"),
    "wifi_calling_off": (
        "check_wifi_calling_status",
        "Wi-Fi calling",
        "off",
        "toggle_wifi_calling",
    ),
}
"""The screen, the switch on it, how it should stand, and the tool that flips it."""
_ACTIONS = {
    "reseat_sim": _tool("reseat_sim_card"),
    "prefer_5g": _tool("set_network_mode_preference", mode="4g_5g_preferred"),
    "vpn_off": _tool("disconnect_vpn"),
    "reset_apn": _tool("reset_apn_settings"),
    "restart": _tool("reboot_device"),
}

CHECKS = _SCREENS.keys()
FIXES = {*_SWITCHES, *_ACTIONS, "grant_permissions"}


class Handset:
    def __init__(self, context: CallerContext) -> None:
        self._context = context

    def check(self, check: str) -> list[Line]:
        shown = self._use(*_SCREENS[check])
        return [
            Line(oddity)
            for oddity, (label, is_odd) in _ODDITIES.items()
            if label in shown and is_odd(shown[label])
        ]

    def fix(self, fix: str) -> None:
        if fix in _ACTIONS:
            self._use(_ACTIONS[fix])
        elif fix in _SWITCHES:
            screen, switch, wanted, toggle = _SWITCHES[fix]
            if self._use(_tool(screen))[switch] != wanted:
                self._use(_tool(toggle))
        else:
            held = self._use(*_SCREENS["check_permissions"])["Permissions"]
            for needed in ("sms", "storage"):
                if needed not in held:
                    self._use(
                        _tool("grant_app_permission", app_name="messaging", permission=needed)
                    )

    def pay(self) -> Line:
        if self._use(_tool("check_payment_request"))["Payment request"] == "none":
            return Line("no_request")
        self._use(_tool("make_payment"))
        return Line("paid")

    def test(self, problem: str) -> tuple[bool, Line]:
        """Whether that kind of problem is absent, and how to say so."""
        if problem == "service_issue":
            works = " signal" in self._use(_tool("check_status_bar"))["Status bar"]
            return works, Line("has_service" if works else "no_service")
        if problem == "mms_issue":
            works = self._use(_tool("can_send_mms"))["Picture message"] == "sent"
            return works, Line("sent" if works else "not_sent")
        speed = self._use(_tool("run_speed_test"))["Speed test"]
        key = {"excellent": "fast", "no connection": "offline"}.get(speed, "slow")
        return speed == "excellent", Line(key, speed=speed)

    def _use(self, *requests: ToolRequest) -> dict[str, str]:
        """What the screen then shows, by label."""
        rows = (
            row for call in self._context.call_all(requests, "") for row in call.result.split("\n")
        )
        return {label: shown for label, _, shown in (row.partition(": ") for row in rows)}
