# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154
# Maintain a patched copy of the kernel source $source in $tree. Source this after lib.sh.
#
# Patches are applied in a separate staging directory. Only the files that then differ are
# replaced in $tree, so that make rebuilds no more than it must. All other files are hard
# links into $source: never modify one in place.

# stage DIR PATCH...: create DIR with only the files that the patches touch, patched.
stage() {
	rm -rf "$1"
	mkdir "$1"
	sed -n 's|^--- a/||p' "${@:2}" | sort -u |
		tar -C "$source" --ignore-failed-read -cT - 2>/dev/null | tar -xC "$1"
	(cd "$1" && GIT_DIR=/nonexistent git apply --whitespace="${whitespace:-nowarn}" "${@:2}")
}

link_tree() {
	[[ ! -d $tree ]] || return 0
	rm -rf "$tree.new"
	cp -al "$source" "$tree.new"
	mv "$tree.new" "$tree"
}

# list_staged DIR LIST: add DIR's files to LIST, which names every file that has ever been
# patched in $tree.
list_staged() {
	touch "$2"
	find "$1" -type f -printf '/%P\n' | sort -u -o "$2" - "$2"
}

# update_tree DIR LIST: update each file of $tree that LIST names. Take it from DIR, or from
# $source if DIR lacks it, and delete it if both do.
update_tree() {
	local file from

	while read -r file; do
		from=$1$file
		[[ -e $from ]] || from=$source$file
		if [[ ! -e $from ]]; then
			rm -f "$tree$file"
		elif ! cmp -s "$from" "$tree$file"; then
			install -D -m 644 "$from" "$tree$file"
		fi
	done <"$2"
}
