#!/bin/bash
# Runs once, in place of init. Installs the packages, and adds what Raspberry Pi OS has and Debian lacks.
set -euo pipefail
export PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive
mount -t proc proc /proc
mount -t sysfs sys /sys
ln -s /proc/self/fd /dev/fd

ln -s mawk /usr/bin/awk
touch /var/lib/dpkg/status
printf '%s\n' force-unsafe-io 'path-exclude=/usr/share/'{doc,man,locale}'/*' >/etc/dpkg/dpkg.cfg.d/quick
dpkg --install --force-depends /debs/essential/base-passwd_*.deb
dpkg --install --force-depends /debs/essential/*.deb
for deb in /debs/essential/*.deb; do
    rm "/debs/all/${deb##*/}"
done
apt-get install --yes --quiet --option Dpkg::Use-Pty=false /debs/all/*.deb
rm -r /debs /first-boot.sh
echo 'deb [trusted=yes] file:/srv/debs ./' >/etc/apt/sources.list

echo raspberrypi >/etc/hostname
printf '127.0.0.1 localhost\n::1 localhost\n127.0.1.1 raspberrypi\n' >/etc/hosts
groupadd --system --force i2c
groupadd --system --force gpio
useradd --create-home --shell /bin/bash --groups sudo pi
echo 'pi ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers.d/pi
cat >/etc/udev/rules.d/99-com.rules <<'END'
SUBSYSTEM=="i2c-dev", GROUP="i2c", MODE="0660"
SUBSYSTEM=="gpio", GROUP="gpio", MODE="0660"
END

# All that belongs to the test is on a second disk, so that changing it does not mean building this one again.
mkdir /bench
echo '/dev/vdb /bench ext4 ro 0 0' >/etc/fstab
cat >/etc/systemd/system/bench.service <<'END'
[Unit]
Description=The parts round the Pi, and the test's agent
Before=polar-race.service NetworkManager.service

[Service]
ExecStartPre=/bench/inside/connect-parts.sh
ExecStart=/usr/bin/python3 /bench/inside/agent.py
TimeoutStartSec=infinity

[Install]
WantedBy=multi-user.target
END
systemctl enable bench.service
# These would wake at random times, and disturb the figures.
systemctl mask apt-daily.timer apt-daily-upgrade.timer dpkg-db-backup.timer fstrim.timer systemd-tmpfiles-clean.timer
systemctl mask getty.target NetworkManager-wait-online.service

sync
echo u >/proc/sysrq-trigger # makes the disk read-only, even with deleted files open
sleep 2
echo 'The system is ready.'
echo o >/proc/sysrq-trigger
sleep 60
