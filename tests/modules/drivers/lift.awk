# SPDX-License-Identifier: GPL-2.0-only
# awk -v names='NAME...' -f lift.awk FILE...
#
# Print the definitions of the named functions, arrays and macros, in the order of the
# files. This is for a fixture that needs a few pieces of a source file that is too large to
# link.

BEGIN {
	split(names, list)
	for (i in list)
		missing[list[i]] = 1
}

!last && /^[a-z_#]/ && !/;$/ {
	for (name in missing) {
		if ($0 !~ "(^|[ *])" name "[[( \t]")
			continue
		last = /^#/ ? "[^\\\\]$" : "^}"
		printf "#line %d \"%s\"\n", FNR - (type != ""), FILENAME
		if (type != "")
			print type
		delete missing[name]
		break
	}
}

last {
	print
	if ($0 ~ last)
		last = ""
}

# A return type can have a line of its own.
{ type = /^[a-z][a-z0-9_ *]*$/ ? $0 : "" }

END {
	for (name in missing)
		printf "#error %s was not found\n", name
}
