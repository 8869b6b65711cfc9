# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Take commands and configuration from the documentation, so that a test runs what users type.

manual_top=$(realpath "${BASH_SOURCE[0]%/*}/..")

# example PAGE TEXT: print the first indented block of PAGE that contains TEXT, without its
# indentation. PAGE is README.md or a page of the manual. Fail if there is no such block.
example() {
	local page=$manual_top/Documentation/drmtelem/$1

	[[ $1 != README.md ]] || page=$manual_top/$1
	awk -v RS= -v text="$2" '/^    / && index($0, text) { print; exit }' "$page" |
		sed 's/^    //' | grep .
}

# example_line PAGE TEXT: print only the line that contains TEXT.
example_line() {
	example "$@" | grep -F -m1 -e "$2"
}

# Print the name of each recording rule and alert that we ship.
rule_names() {
	sed -nE 's/^ *- (record|alert): //p' "$manual_top/tools/drmtelem/dist/alerts.yml"
}
