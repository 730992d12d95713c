"""The caller's phone and its surroundings, with τ²-bench's field names.

An APN (access point name) is the phone's settings for mobile data, and MMS is picture messages.
"""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, WithJsonSchema

Signal = Literal["none", "poor", "fair", "good", "excellent"]
Technology = Literal["none", "2G", "3G", "4G", "5G"]
Connection = Literal["connected", "searching", "no_service", "emergency_only"]
NetworkMode = Literal["4g_5g_preferred", "4g_only", "3g_only", "2g_only"]
ApnName = Literal["internet", "broken", "prepaid"]
"""Only "internet" works. "broken" is τ²-bench's wrong name, and "prepaid" is the built-in one."""

TECHNOLOGY_OF_MODE: dict[NetworkMode, Technology] = {
    "4g_5g_preferred": "5G",
    "4g_only": "4G",
    "3g_only": "3G",
    "2g_only": "2G",
}


# No docstring here: this class is a tool's argument, so a docstring would be sent to the caller.
class ApnSettings(BaseModel, extra="forbid"):
    # The schema lists no names, since they would give a fault away.
    apn_name: Annotated[ApnName, WithJsonSchema({"type": "string"})] = "internet"
    reset_at_reboot: bool = False
    mms_apn: str | None = "mms"
    mmsc_url: str | None = "http://mms.carrier.com/mms/wapenc"
    mms_proxy: str | None = None
    mms_port: int | None = None


class Vpn(BaseModel):
    server_address: str | None = "192.168.1.1"
    protocol: str | None = "OpenVPN"
    server_performance: str = "excellent"


class Permissions(BaseModel):
    sms: bool = False
    storage: bool = False
    phone: bool = False
    network: bool = False


class App(BaseModel):
    app_name: str
    permissions: Permissions = Permissions()


class Phone(BaseModel):
    """The settings and the connection of the caller's phone."""

    sim_card_status: Literal["active", "missing", "locked_pin", "locked_puk"] = "active"
    sim_card_missing: bool = False
    airplane_mode: bool = False
    network_signal_strength: Signal = "good"
    network_technology_connected: Technology = "5G"
    network_connection_status: Connection = "connected"
    battery_level: int = 80
    data_enabled: bool = True
    roaming_enabled: bool = False
    network_mode_preference: NetworkMode = "4g_5g_preferred"
    active_apn_settings: ApnSettings = ApnSettings()
    wifi_enabled: bool = False
    wifi_connected: bool = False
    wifi_ssid: str | None = None
    wifi_signal_strength: Signal = "none"
    wifi_calling_enabled: bool = False
    wifi_calling_mms_over_wifi: bool = False
    data_saver_mode: bool = False
    vpn_enabled_setting: bool = False
    vpn_connected: bool = False
    vpn_details: Vpn | None = None
    app_statuses: dict[str, App] = {
        "messaging": App(
            app_name="messaging", permissions=Permissions(sms=True, storage=True, phone=True)
        ),
        "browser": App(app_name="browser", permissions=Permissions(storage=True, network=True)),
    }
    vpn_server_performance: str = Field("excellent", exclude=True)
    """How the VPN will perform once connected. As in τ²-bench, grading doesn't compare it."""

    @property
    def sim(self) -> str:
        """The status of the SIM card, which is "missing" while it is out of its tray."""
        return "missing" if self.sim_card_missing else self.sim_card_status

    def drop_wifi(self) -> None:
        self.wifi_connected, self.wifi_ssid, self.wifi_signal_strength = False, None, "none"

    def drop_vpn(self) -> None:
        self.vpn_connected, self.vpn_details = False, None


class PaymentRequest(BaseModel):
    """The carrier's request to pay a bill, as it appears on the phone."""

    bill_id: str
    amount_due: float
    paid: bool = False


class Surroundings(BaseModel):
    """Who and where the caller is, and what the carrier allows their line."""

    name: str | None = None
    phone_number: str | None = None
    is_abroad: bool = False
    roaming_allowed: bool = False
    signal_strength: dict[Technology, Signal] = {
        "2G": "poor",
        "3G": "fair",
        "4G": "good",
        "5G": "excellent",
    }
    mobile_data_usage_exceeded: bool = False
    line_active: bool = True
    payment_request: PaymentRequest | None = None
