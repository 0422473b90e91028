#!/bin/bash
# Runs at each boot, before the table starts. Makes the guest look like a Pi with a compass, a USB port and a radio.
set -euo pipefail
mount --bind /bench/inside/cpuinfo /proc/cpuinfo
insmod /bench/pi_parts.ko
dd if=/bench/field of=/dev/pi-field bs=1M status=none
modprobe --all virtio_console dummy_hcd
modprobe mac80211_hwsim radios=3
# The Pi keeps the first radio. The others are a router's and a phone's, which it can reach only through the air.
ip netns add router
iw phy phy1 set netns name router
ip netns add phone
iw phy phy2 set netns name phone
ln -sf /bench/inside/raspi-config /usr/bin/raspi-config
printf '[global]\nno-index = true\nfind-links = /bench/wheels\n' >/etc/pip.conf
