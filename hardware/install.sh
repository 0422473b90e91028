#!/usr/bin/env bash
# Installs or upgrades the table on 64-bit Raspberry Pi OS:  sudo hardware/install.sh
# Removes it, and keeps its games and settings:              sudo hardware/install.sh --uninstall
set -euo pipefail
umask 022

project=$(cd "$(dirname "$0")/.." && pwd)
root=${POLAR_RACE_ROOT:-} # a scratch folder that stands in for /, for tests
venv=$root/opt/polar-race
data=$root/var/lib/polar-race
settings=$root/etc/polar-race/settings.toml
unit=$root/etc/systemd/system/polar-race.service
rules=$root/etc/udev/rules.d/70-polar-race.rules
link=$root/usr/local/bin/polar-race

fail() {
    echo "install.sh: $1" >&2
    exit "${2:-1}"
}

install_program() {
    local packages=(python3-venv fonts-dejavu-core)
    if ! dpkg -s "${packages[@]}" >/dev/null 2>&1; then
        apt-get update
        apt-get install -y "${packages[@]}"
    fi
    python3 -m venv "$venv"
    # pip fetches everything before it changes anything, so a failed download leaves the old version running.
    "$venv/bin/pip" install --prefer-binary "${project}[pi,print]" ||
        fail "pip could not install polar-race. Check the network, and run this again."
    mkdir -p "$(dirname "$link")"
    ln -sfn "$venv/bin/polar-race" "$link"
}

install_user() {
    for group in i2c gpio dialout; do
        groupadd --system --force "$group"
    done
    if ! id polar-race >/dev/null 2>&1; then
        useradd --system --user-group --home-dir "$data" --no-create-home --shell /usr/sbin/nologin polar-race
    fi
    # The person who installs can then run doctor and the compass commands on the service's data.
    if [ -n "${SUDO_USER:-}" ] && [ "$SUDO_USER" != root ]; then
        usermod --append --groups polar-race,i2c,gpio,dialout "$SUDO_USER"
    fi
    for folder in "$data" "$data/table" "$data/boards"; do
        mkdir -p "$folder"
        chown polar-race:polar-race "$folder"
        chmod 2770 "$folder"
    done
}

install_service() {
    if [ ! -e "$settings" ]; then
        mkdir -p "$(dirname "$settings")"
        "$venv/bin/polar-race" settings 2>/dev/null | sed "s|^# data = \"\"|data = \"$data\"|" >"$settings.new"
        mv "$settings.new" "$settings"
    fi
    install -D -m 644 "$project/hardware/70-polar-race.rules" "$rules"
    install -D -m 644 "$project/hardware/polar-race.service" "$unit"
    raspi-config nonint do_i2c 0
    udevadm control --reload
    udevadm trigger --subsystem-match=tty
    systemctl daemon-reload
    systemctl enable polar-race
    systemctl restart polar-race
    sync # this table is switched off by its plug
}

show_address() {
    for _ in $(seq 60); do
        [ -e "$data/table/key.json" ] && break
        sleep 1
    done
    systemctl is-active --quiet polar-race || fail "the table did not start. See why with: journalctl -u polar-race"
    echo "Installed. Log out and in again before you run polar-race doctor."
    "$venv/bin/polar-race" join --settings "$settings"
}

uninstall() {
    if [ -e "$unit" ]; then
        systemctl disable --now polar-race
    fi
    rm -rf "$venv" "$link" "$unit" "$rules"
    systemctl daemon-reload
    echo "Removed. The games in $data, the settings in $settings and the user polar-race are kept."
}

[ $# -eq 0 ] || [ "$*" = --uninstall ] || fail "usage: sudo hardware/install.sh [--uninstall]" 2
[ "$(id -u)" = 0 ] || fail "run this with sudo."
if [ $# -gt 0 ]; then
    uninstall
else
    if ! command -v raspi-config >/dev/null || [ "$(dpkg --print-architecture)" != arm64 ]; then
        fail "this needs 64-bit Raspberry Pi OS. On any other computer, run: make play"
    fi
    install_program
    install_user
    install_service
    show_address
fi
