"""The caller's tools: what a person can see and do on their own phone."""

from mmtau.domains.telecom import radio
from mmtau.domains.telecom.phone import TECHNOLOGY_OF_MODE, ApnSettings, Permissions, Vpn
from mmtau.domains.telecom.state import TelecomState
from mmtau.domains.tools import Toolkit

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
    technology = phone.network_technology_connected
    has_data = phone.data_enabled and technology != "none"
    signal = phone.network_signal_strength
    cellular = [
        "no service" if signal == "none" else f"{signal} signal",
        technology != "none" and technology,
        f"data {_switch(has_data)}",
        has_data and phone.data_saver_mode and "data saver",
    ]
    icons = [
        *(["airplane mode"] if phone.airplane_mode else cellular),
        phone.wifi_connected and "Wi-Fi",
        phone.vpn_connected and "VPN",
        f"battery {phone.battery_level}%",
    ]
    return f"Status bar: {', '.join(icon for icon in icons if isinstance(icon, str))}"


@TOOLS.read
def check_network_status(state: TelecomState) -> str:
    """Open the network settings: airplane mode, SIM, signal, mobile data, roaming and Wi-Fi."""
    phone = state.device
    return "\n".join(
        [
            f"Airplane mode: {_switch(phone.airplane_mode)}",
            check_sim_status(state),
            f"Connection: {phone.network_connection_status.replace('_', ' ')}",
            f"Signal: {phone.network_signal_strength}",
            f"Network type: {phone.network_technology_connected}",
            f"Mobile data: {_switch(phone.data_enabled)}",
            f"Data roaming: {_switch(phone.roaming_enabled)}",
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
    return f"Data saver: {_switch(state.device.data_saver_mode)}"


@TOOLS.read
def check_wifi_calling_status(state: TelecomState) -> str:
    """See whether Wi-Fi calling is on."""
    return f"Wi-Fi calling: {_switch(state.device.wifi_calling_enabled)}"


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
    granted = [name for name, held in state.device.app_statuses[app_name].permissions if held]
    return f"Permissions: {', '.join(granted) or 'none'}"


@TOOLS.read
def run_speed_test(state: TelecomState) -> str:
    """Measure the speed of mobile data."""
    mbps = radio.speed(state)
    result = f"Speed test: {radio.speed_grade(state).lower()}"
    return result if mbps is None else f"{result}\nDownload: {mbps:g} Mbps"


@TOOLS.read
def can_send_mms(state: TelecomState) -> str:
    """Try to send a picture message (MMS) from the messaging app."""
    return f"Picture message: {'sent' if radio.mms_works(state) else 'failed'}"


@TOOLS.read
def check_payment_request(state: TelecomState) -> str:
    """See whether the carrier has asked you to pay a bill."""
    if request := state.surroundings.payment_request:
        return f"Payment request: ${request.amount_due:.2f} for bill {request.bill_id}"
    return "Payment request: none"


@TOOLS.write
def toggle_airplane_mode(state: TelecomState) -> str:
    """Switch airplane mode on if it is off, and off if it is on."""
    phone = state.device
    phone.airplane_mode = not phone.airplane_mode
    if phone.airplane_mode or phone.wifi_enabled:
        phone.drop_wifi()
    if phone.airplane_mode and phone.vpn_connected:
        phone.drop_vpn()
    return _after_search(state, f"Airplane mode: {_switch(phone.airplane_mode)}")


@TOOLS.write
def toggle_data(state: TelecomState) -> str:
    """Switch mobile data on if it is off, and off if it is on."""
    state.device.data_enabled = not state.device.data_enabled
    return _after_search(state, f"Mobile data: {_switch(state.device.data_enabled)}")


@TOOLS.write
def toggle_roaming(state: TelecomState) -> str:
    """Switch the phone's data roaming on if it is off, and off if it is on."""
    state.device.roaming_enabled = not state.device.roaming_enabled
    return _after_search(state, f"Data roaming: {_switch(state.device.roaming_enabled)}")


@TOOLS.write
def set_network_mode_preference(state: TelecomState, mode: str) -> str:
    """Choose which kinds of network the phone uses.

    Args:
        mode: One of 4g_5g_preferred, 4g_only, 3g_only and 2g_only.
    """
    if mode not in TECHNOLOGY_OF_MODE:
        return _shown(state, f"No mode is named '{mode}'. Modes: {', '.join(TECHNOLOGY_OF_MODE)}")
    state.device.network_mode_preference = mode
    return _after_search(state, check_network_mode_preference(state))


@TOOLS.write
def reseat_sim_card(state: TelecomState) -> str:
    """Take the SIM card out and put it back in."""
    state.device.sim_card_missing = False
    return _after_search(state, "The SIM card is back in its tray.")


@TOOLS.write
def set_apn_settings(state: TelecomState, apn_settings: ApnSettings) -> str:
    """Replace the access point (APN) settings.

    Args:
        apn_settings: The new settings. Those left out take their defaults.
    """
    state.device.active_apn_settings = apn_settings
    return _after_search(state, check_apn_settings(state))


@TOOLS.write
def reset_apn_settings(state: TelecomState) -> str:
    """Have the access point (APN) settings go back to their defaults at the next restart."""
    state.device.active_apn_settings.reset_at_reboot = True
    return _after_search(state, "The APN settings will be reset when the phone restarts.")


@TOOLS.write
def reboot_device(state: TelecomState) -> str:
    """Restart the phone."""
    if state.device.active_apn_settings.reset_at_reboot:
        state.device.active_apn_settings = ApnSettings()
    return _after_search(state, "The phone has restarted.")


@TOOLS.write
def toggle_data_saver_mode(state: TelecomState) -> str:
    """Switch data saver on if it is off, and off if it is on."""
    state.device.data_saver_mode = not state.device.data_saver_mode
    return _shown(state, check_data_restriction_status(state))


@TOOLS.write
def toggle_wifi_calling(state: TelecomState) -> str:
    """Switch Wi-Fi calling on if it is off, and off if it is on."""
    state.device.wifi_calling_enabled = not state.device.wifi_calling_enabled
    return _shown(state, check_wifi_calling_status(state))


@TOOLS.write
def toggle_wifi(state: TelecomState) -> str:
    """Switch Wi-Fi on if it is off, and off if it is on."""
    phone = state.device
    if phone.airplane_mode:
        return _shown(state, "Wi-Fi can't be changed in airplane mode.")
    phone.wifi_enabled = not phone.wifi_enabled
    if not phone.wifi_enabled:
        phone.drop_wifi()
    return _shown(state, check_wifi_status(state))


@TOOLS.write
def connect_vpn(state: TelecomState) -> str:
    """Connect to your VPN."""
    phone = state.device
    if phone.vpn_connected:
        return "The VPN was already connected."
    phone.vpn_connected = True
    phone.vpn_details = Vpn(server_performance=phone.vpn_server_performance)
    return _shown(state, "VPN: connected")


@TOOLS.write
def disconnect_vpn(state: TelecomState) -> str:
    """Disconnect from your VPN."""
    if not state.device.vpn_connected:
        return _shown(state, "No VPN was connected.")
    state.device.drop_vpn()
    return _shown(state, check_vpn_status(state))


@TOOLS.write
def grant_app_permission(state: TelecomState, app_name: str, permission: str) -> str:
    """Give an app a permission.

    Args:
        app_name: The app's name, exactly as the list of apps has it.
        permission: One of sms, storage, phone and network.
    """
    if permission.lower() not in Permissions.model_fields:
        known = ", ".join(Permissions.model_fields)
        return _shown(state, f"No permission is named '{permission}'. Choose from {known}.")
    if app := state.device.app_statuses.get(app_name):
        setattr(app.permissions, permission.lower(), True)
    return _shown(state, check_app_permissions(state, app_name))


@TOOLS.write
def make_payment(state: TelecomState) -> str:
    """Pay the bill that the carrier has asked you to pay."""
    if request := state.surroundings.payment_request:
        request.paid = True
        return f"Paid: ${request.amount_due:.2f} for bill {request.bill_id}"
    return check_payment_request(state)


def _switch(on: bool) -> str:
    return "on" if on else "off"


def _shown(state: TelecomState, outcome: str) -> str:
    return f"{outcome}\n{check_status_bar(state)}"


def _after_search(state: TelecomState, outcome: str) -> str:
    radio.search(state)
    return _shown(state, outcome)
