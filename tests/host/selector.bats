#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# -d with a PCI address. Live devices and recorded ones are matched by the same code.

load cli

# record BUS_ID...: a recording, named run, with a device for each.
record() {
	local bus specs=()

	for bus; do
		specs+=("{device: \"card${#specs[@]}\", bus_id: \"$bus\"}")
	done
	windows "${specs[@]}" >run
}

# selects BUS_ID TERM...: each TERM selects that device and no other.
selects() {
	local term

	for term in "${@:2}"; do
		echo "$term"
		[[ $(drmtelem stat -i run -d "$term" --fields bus_id --no-header) == "$1" ]]
	done
}

@test "a PCI address is taken as lspci, nvidia-smi, udev, Mesa, libdrm and Xorg print it" {
	record 0000:00:0a.0 0000:00:0a.1 0000:00:10.0 0001:00:0a.0 10000:c1:00.0
	selects 0000:00:0a.0 0000:00:0a.0 00:0a.0 00:0A.0 0000:00:0A.0 00000000:00:0A.0 \
		pci-0000:00:0a.0{,-card,-render} pci-0000_00_0a_0 pci:0000:00:0a.0 PCI:0:10:0 PCI:0@0:10:0
	selects 0000:00:10.0 00:10.0 PCI:0:16:0
	selects 0001:00:0a.0 00000001:00:0A.0 pci-0001_00_0a_0 PCI:0@1:10:0
	selects 10000:c1:00.0 00010000:C1:00.0 pci-10000:c1:00.0 PCI:193@65536:0:0
}

@test "an address without a domain never selects a device outside domain 0" {
	record 0001:00:0a.0
	for term in 00:0a.0 PCI:0:10:0; do
		refuses 1 "no device matches '$term'*0001:00:0a.0" stat -i run -d "$term"
	done
}

@test "a part of an address, or one with more after it, selects nothing" {
	record 0000:00:01.0 0000:01:00.0 0:1:2.3.gpu
	for term in 00:01 01.0 0000:01:00 pci:0000:01:00 0:1:0 00:01.00 00:01.0x pci- 01:02.3; do
		refuses 1 'no device matches' stat -i run -d "$term"
	done
}
