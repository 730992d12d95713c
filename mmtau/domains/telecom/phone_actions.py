"""The caller's tools that change the phone. Their docstrings are sent to it as prompts."""

from mmtau.domains.telecom import connectivity
from mmtau.domains.telecom.phone import TECHNOLOGY_OF_MODE, ApnSettings, Permissions, Vpn
from mmtau.domains.telecom.phone_checks import (
    check_apn_settings,
    check_app_permissions,
    check_data_restriction_status,
    check_network_mode_preference,
    check_payment_request,
    check_status_bar,
    check_vpn_status,
    check_wifi_calling_status,
    check_wifi_status,
    on_or_off,
)
from mmtau.domains.telecom.state import TelecomState
from mmtau.domains.tools import Toolkit

TOOLS = Toolkit()


@TOOLS.write
def toggle_airplane_mode(state: TelecomState) -> str:
    """Switch airplane mode on if it is off, and off if it is on."""
    phone = state.device
    phone.airplane_mode = not phone.airplane_mode
    if phone.airplane_mode or phone.wifi_enabled:
        phone.drop_wifi()
    if phone.airplane_mode and phone.vpn_connected:
        phone.drop_vpn()
    return _after_reconnecting(state, f"Airplane mode: {on_or_off(phone.airplane_mode)}")


@TOOLS.write
def toggle_data(state: TelecomState) -> str:
    """Switch mobile data on if it is off, and off if it is on."""
    state.device.data_enabled = not state.device.data_enabled
    return _after_reconnecting(state, f"Mobile data: {on_or_off(state.device.data_enabled)}")


@TOOLS.write
def toggle_roaming(state: TelecomState) -> str:
    """Switch the phone's data roaming on if it is off, and off if it is on."""
    state.device.roaming_enabled = not state.device.roaming_enabled
    return _after_reconnecting(state, f"Data roaming: {on_or_off(state.device.roaming_enabled)}")


@TOOLS.write
def set_network_mode_preference(state: TelecomState, mode: str) -> str:
    """Choose which kinds of network the phone uses.

    Args:
        mode: One of 4g_5g_preferred, 4g_only, 3g_only and 2g_only.
    """
    if mode not in TECHNOLOGY_OF_MODE:
        return _with_status_bar(
            state, f"No mode is named '{mode}'. Modes: {', '.join(TECHNOLOGY_OF_MODE)}"
        )
    state.device.network_mode_preference = mode
    return _after_reconnecting(state, check_network_mode_preference(state))


@TOOLS.write
def reseat_sim_card(state: TelecomState) -> str:
    """Take the SIM card out and put it back in."""
    state.device.sim_card_missing = False
    return _after_reconnecting(state, "The SIM card is back in its tray.")


@TOOLS.write
def set_apn_settings(state: TelecomState, apn_settings: ApnSettings) -> str:
    """Replace the access point (APN) settings.

    Args:
        apn_settings: The new settings. Those left out take their defaults.
    """
    state.device.active_apn_settings = apn_settings
    return _after_reconnecting(state, check_apn_settings(state))


@TOOLS.write
def reset_apn_settings(state: TelecomState) -> str:
    """Have the access point (APN) settings go back to their defaults at the next restart."""
    state.device.active_apn_settings.reset_at_reboot = True
    return _after_reconnecting(state, "The APN settings will be reset when the phone restarts.")


@TOOLS.write
def reboot_device(state: TelecomState) -> str:
    """Restart the phone."""
    if state.device.active_apn_settings.reset_at_reboot:
        state.device.active_apn_settings = ApnSettings()
    return _after_reconnecting(state, "The phone has restarted.")


@TOOLS.write
def toggle_data_saver_mode(state: TelecomState) -> str:
    """Switch data saver on if it is off, and off if it is on."""
    state.device.data_saver_mode = not state.device.data_saver_mode
    return _with_status_bar(state, check_data_restriction_status(state))


@TOOLS.write
def toggle_wifi_calling(state: TelecomState) -> str:
    """Switch Wi-Fi calling on if it is off, and off if it is on."""
    state.device.wifi_calling_enabled = not state.device.wifi_calling_enabled
    return _with_status_bar(state, check_wifi_calling_status(state))


@TOOLS.write
def toggle_wifi(state: TelecomState) -> str:
    """Switch Wi-Fi on if it is off, and off if it is on."""
    phone = state.device
    if phone.airplane_mode:
        return _with_status_bar(state, "Wi-Fi can't be changed in airplane mode.")
    phone.wifi_enabled = not phone.wifi_enabled
    if not phone.wifi_enabled:
        phone.drop_wifi()
    return _with_status_bar(state, check_wifi_status(state))


@TOOLS.write
def connect_vpn(state: TelecomState) -> str:
    """Connect to your VPN."""
    phone = state.device
    if phone.vpn_connected:
        return "The VPN was already connected."
    phone.vpn_connected = True
    phone.vpn_details = Vpn(server_performance=phone.vpn_server_performance)
    return _with_status_bar(state, "VPN: connected")


@TOOLS.write
def disconnect_vpn(state: TelecomState) -> str:
    """Disconnect from your VPN."""
    if not state.device.vpn_connected:
        return _with_status_bar(state, "No VPN was connected.")
    state.device.drop_vpn()
    return _with_status_bar(state, check_vpn_status(state))


@TOOLS.write
def grant_app_permission(state: TelecomState, app_name: str, permission: str) -> str:
    """Give an app a permission.

    Args:
        app_name: The app's name, exactly as the list of apps has it.
        permission: One of sms, storage, phone and network.
    """
    if permission.lower() not in Permissions.model_fields:
        known = ", ".join(Permissions.model_fields)
        return _with_status_bar(
            state, f"No permission is named '{permission}'. Choose from {known}."
        )
    if app := state.device.app_statuses.get(app_name):
        setattr(app.permissions, permission.lower(), True)
    return _with_status_bar(state, check_app_permissions(state, app_name))


@TOOLS.write
def make_payment(state: TelecomState) -> str:
    """Pay the bill that the carrier has asked you to pay."""
    if request := state.surroundings.payment_request:
        request.paid = True
        return f"Paid: ${request.amount_due:.2f} for bill {request.bill_id}"
    return check_payment_request(state)


def _with_status_bar(state: TelecomState, outcome: str) -> str:
    return f"{outcome}\n{check_status_bar(state)}"


def _after_reconnecting(state: TelecomState, outcome: str) -> str:
    """Reconnects the phone to the network, and returns `outcome` with the new status bar."""
    connectivity.search_for_network(state)
    return _with_status_bar(state, outcome)
