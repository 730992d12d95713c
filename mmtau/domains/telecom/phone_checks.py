"""The caller's tools that look at the phone. Their docstrings are sent to it as prompts."""

from mmtau.domains.telecom import connectivity
from mmtau.domains.telecom.phone import Phone, Vpn
from mmtau.domains.telecom.state import TelecomState
from mmtau.domains.tools import Toolkit

# What the phone shows for each status of its SIM card.
SIM_STATES = {
    "active": "active",
    "missing": "not detected",
    "locked_pin": "locked with a PIN",
    "locked_puk": "locked with a PUK",
}

TOOLS = Toolkit()


@TOOLS.read
def check_status_bar(state: TelecomState) -> str:
    """Look at the icons at the top of the screen: signal, network, data, Wi-Fi, VPN, battery."""
    phone = state.device
    icons = ["airplane mode"] if phone.airplane_mode else _cellular_icons(phone)
    if phone.wifi_connected:
        icons.append("Wi-Fi")
    if phone.vpn_connected:
        icons.append("VPN")
    icons.append(f"battery {phone.battery_level}%")
    return f"Status bar: {', '.join(icons)}"


@TOOLS.read
def check_network_status(state: TelecomState) -> str:
    """Open the network settings: airplane mode, SIM, signal, mobile data, roaming and Wi-Fi."""
    phone = state.device
    return "\n".join(
        [
            f"Airplane mode: {on_or_off(phone.airplane_mode)}",
            check_sim_status(state),
            f"Connection: {phone.network_connection_status.replace('_', ' ')}",
            f"Signal: {phone.network_signal_strength}",
            f"Network type: {phone.network_technology_connected}",
            f"Mobile data: {on_or_off(phone.data_enabled)}",
            f"Data roaming: {on_or_off(phone.roaming_enabled)}",
            check_wifi_status(state),
        ]
    )


@TOOLS.read
def check_sim_status(state: TelecomState) -> str:
    """See whether the SIM card is active, missing or locked."""
    return f"SIM card: {SIM_STATES[state.device.sim]}"


@TOOLS.read
def check_network_mode_preference(state: TelecomState) -> str:
    """See which kinds of network (2G to 5G) the phone is set to use."""
    return f"Network mode: {state.device.network_mode_preference}"


@TOOLS.read
def check_data_restriction_status(state: TelecomState) -> str:
    """See whether data saver is on."""
    return f"Data saver: {on_or_off(state.device.data_saver_mode)}"


@TOOLS.read
def check_wifi_calling_status(state: TelecomState) -> str:
    """See whether Wi-Fi calling is on."""
    return f"Wi-Fi calling: {on_or_off(state.device.wifi_calling_enabled)}"


@TOOLS.read
def check_apn_settings(state: TelecomState) -> str:
    """Open the access point (APN) settings: its name, and the MMSC URL for picture messages."""
    apn = state.device.active_apn_settings
    return f"APN name: {apn.apn_name}\nMMSC URL: {apn.mmsc_url or 'not set'}"


@TOOLS.read
def check_wifi_status(state: TelecomState) -> str:
    """See whether Wi-Fi is on, and which network it has joined."""
    phone = state.device
    if phone.wifi_enabled and phone.wifi_connected:
        return f"Wi-Fi: connected to {phone.wifi_ssid}, {phone.wifi_signal_strength} signal"
    return f"Wi-Fi: {'on, not connected' if phone.wifi_enabled else 'off'}"


@TOOLS.read
def check_vpn_status(state: TelecomState) -> str:
    """See whether a VPN is connected, and how well its server performs."""
    phone = state.device
    if not phone.vpn_connected:
        return f"VPN: {'enabled, not connected' if phone.vpn_enabled_setting else 'off'}"
    vpn = phone.vpn_details or Vpn()
    return (
        f"VPN: connected\nServer: {vpn.server_address} ({vpn.protocol})\n"
        f"Server performance: {vpn.server_performance}"
    )


@TOOLS.read
def check_installed_apps(state: TelecomState) -> str:
    """List the apps on the phone."""
    return f"Apps: {', '.join(state.device.app_statuses)}"


@TOOLS.read
def check_app_status(state: TelecomState, app_name: str) -> str:
    """Open an app's page in the settings.

    Args:
        app_name: The app's name, exactly as the list of apps has it.
    """
    return f"App: {app_name}\n{check_app_permissions(state, app_name)}"


@TOOLS.read
def check_app_permissions(state: TelecomState, app_name: str) -> str:
    """See which permissions an app has been granted.

    Args:
        app_name: The app's name, exactly as the list of apps has it.
    """
    if app_name not in state.device.app_statuses:
        return f"No app is named '{app_name}'. {check_installed_apps(state)}"
    granted = [
        name for name, is_granted in state.device.app_statuses[app_name].permissions if is_granted
    ]
    return f"Permissions: {', '.join(granted) or 'none'}"


@TOOLS.read
def run_speed_test(state: TelecomState) -> str:
    """Measure the speed of mobile data."""
    mbps = connectivity.speed(state)
    result = f"Speed test: {connectivity.speed_grade(state).lower()}"
    return result if mbps is None else f"{result}\nDownload: {mbps:g} Mbps"


@TOOLS.read
def can_send_mms(state: TelecomState) -> str:
    """Try to send a picture message (MMS) from the messaging app."""
    return f"Picture message: {'sent' if connectivity.mms_works(state) else 'failed'}"


@TOOLS.read
def check_payment_request(state: TelecomState) -> str:
    """See whether the carrier has asked you to pay a bill."""
    if request := state.surroundings.payment_request:
        return f"Payment request: ${request.amount_due:.2f} for bill {request.bill_id}"
    return "Payment request: none"


def on_or_off(on: bool) -> str:
    return "on" if on else "off"


def _cellular_icons(phone: Phone) -> list[str]:
    signal, technology = phone.network_signal_strength, phone.network_technology_connected
    icons = ["no service" if signal == "none" else f"{signal} signal"]
    if technology != "none":
        icons.append(technology)
    has_data = phone.data_enabled and technology != "none"
    icons.append(f"data {on_or_off(has_data)}")
    if has_data and phone.data_saver_mode:
        icons.append("data saver")
    return icons
