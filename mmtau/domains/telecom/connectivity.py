"""Works out whether the phone has service, data and picture messages, and at what speed."""

from mmtau.domains.telecom.phone import TECHNOLOGY_OF_MODE
from mmtau.domains.telecom.state import TelecomState

_FULL_SPEED_MBPS = {"none": 0, "2G": 0.25, "3G": 3, "4G": 55, "5G": 275}
# The share of the full speed that each signal strength gives.
_SPEED_FACTOR = {"poor": 0.2, "fair": 0.5, "good": 0.8, "excellent": 1}
# Pairs of (limit in Mbps, grade for speeds below it). Anything faster is "Excellent".
_SPEED_GRADES = ((1, "Very Poor"), (5, "Poor"), (25, "Fair"), (100, "Good"))


def search_for_network(state: TelecomState) -> None:
    """Updates the phone's connection from its settings and its line.

    Until this runs, the phone keeps the service that it had. That is why some fixes need a restart.
    """
    phone, signals = state.device, state.surroundings.signal_strength
    if (
        phone.sim != "active"
        or phone.airplane_mode
        or phone.active_apn_settings.apn_name != "internet"
        or not state.surroundings.line_active
    ):
        phone.network_connection_status = "no_service"
        phone.network_technology_connected = phone.network_signal_strength = "none"
        return
    technology = TECHNOLOGY_OF_MODE[phone.network_mode_preference]
    if technology == "5G" and signals.get("5G", "none") == "none":
        technology = "4G"
    phone.network_connection_status = "connected"
    phone.network_technology_connected = technology
    phone.network_signal_strength = signals.get(technology, "none")


def data_works(state: TelecomState) -> bool:
    """Whether the phone can use mobile data at all."""
    phone, surroundings = state.device, state.surroundings
    can_roam = phone.roaming_enabled and surroundings.roaming_allowed
    return (
        not phone.airplane_mode
        and phone.network_signal_strength != "none"
        and phone.network_connection_status != "no_service"
        and phone.data_enabled
        and not surroundings.mobile_data_usage_exceeded
        and (not surroundings.is_abroad or can_roam)
    )


def speed(state: TelecomState) -> float | None:
    """The speed of mobile data in megabits a second, or None without a connection."""
    if not data_works(state):
        return None
    phone = state.device
    mbps = (
        _FULL_SPEED_MBPS[phone.network_technology_connected]
        * _SPEED_FACTOR[phone.network_signal_strength]
    )
    if phone.vpn_connected and phone.vpn_details and phone.vpn_details.server_performance == "poor":
        mbps *= 0.1
    if phone.data_saver_mode:
        mbps *= 0.2
    return round(mbps, 2)


def speed_grade(state: TelecomState) -> str:
    """The rating that a speed test gives the connection, such as "Fair"."""
    mbps = speed(state)
    if mbps is None:
        return "No Connection"
    for limit, grade in _SPEED_GRADES:
        if mbps < limit:
            return grade
    return "Excellent"


def mms_works(state: TelecomState) -> bool:
    """Whether the phone can send a picture message (MMS)."""
    phone = state.device
    messaging = phone.app_statuses.get("messaging")
    return (
        data_works(state)
        and phone.network_technology_connected != "2G"
        and not (phone.wifi_calling_enabled and phone.wifi_calling_mms_over_wifi)
        and phone.active_apn_settings.mmsc_url is not None
        and messaging is not None
        and messaging.permissions.sms
        and messaging.permissions.storage
    )
