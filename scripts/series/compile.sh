# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154
# Compile the files that a set of patches touches. Source this after lib.sh and tree.sh.
#
# No kernel is linked: verify_symbols looks for link errors in the objects' symbol lists.
# Each list is cached in $dir/symbols, under a hash of everything in the series that the
# object can depend on. An object with a cached list is not compiled again.
#
# A check chooses its configuration by setting these:

# The word size: 64 or 32
bits=64
# The value of tristate options: m or y
tristate=m
# A regular expression for the options to turn off
off=
# A regular expression for the symbols that no object may refer to
absent='^$'

# wanted FILE: whether to compile this C file of $tmp/staged. A check may redefine it.
wanted() {
	true
}

# From scripts/series/directories: each directory's architecture ('-' for none) and options
declare -A arch_of options_of

read_directories() {
	local path arch64 arch32 options

	while read -r path arch64 arch32 options; do
		arch_of[drivers/$path]=$arch64
		((bits == 64)) || arch_of[drivers/$path]=$arch32
		options_of[drivers/$path]=$options
	done < <(grep -v '^#' "$top/scripts/series/directories")
}

# find_directory FILE: set $directory to FILE's nearest parent in that table, or to ''.
find_directory() {
	directory=${1%/*}
	until [[ ${arch_of[$directory]:-} ]]; do
		[[ $directory == */* ]] || { directory=; return; }
		directory=${directory%/*}
	done
}

# Any warning is an error. kernel-doc is off because check_docs runs it, and objtool is off
# because it is slow to build.
kmake() {
	local -A cross=([arm64]=aarch64-linux-gnu- [arm]=arm-linux-gnueabihf-)

	submake -s -C "$tree" O=build ARCH="$arch" CROSS_COMPILE="${cross[$arch]:-}" \
		W=1 KCFLAGS=-Werror cmd_checkdoc= CONFIG_OBJTOOL= -j"$(nproc)" "$@"
}

# config_lines OPTION...
config_lines() {
	printf 'CONFIG_%s\n' "$@" | sed "/=/!s/$/=$tristate/"
}

# All architectures share one build directory, so kbuild's host programs are built only once.
configure() {
	local path options

	{
		sed "s/=T$/=$tristate/" "$top/scripts/series/config"
		for path in "${!arch_of[@]}"; do
			read -ra options <<<"${options_of[$path]}"
			[[ ${arch_of[$path]} != "$arch" ]] || config_lines "${options[@]}"
		done
	} | grep ^CONFIG_ | sort -u | grep -vE "^CONFIG_($off)=" >"$tmp/config"

	cat - "$tmp/config" "$tree/drivers/gpu/drm/Kconfig" <<<"$arch" >"$tmp/configured"
	! cmp -s "$tmp/configured" "$tree/build/.configured" || return 0

	rm -f "$tree/build/.configured"
	kmake KCONFIG_ALLCONFIG="$tmp/config" allnoconfig >/dev/null
	! grep -E "^CONFIG_($off)=" "$tree/build/.config" || die "something selects that, on $arch"
	cp "$tmp/configured" "$tree/build/.configured"
}

# Update $tree with the patched files in $tmp/staged.
patch_tree() {
	link_tree
	list_staged "$tmp/staged" "$dir/patched"
	update_tree "$tmp/staged" "$dir/patched"
}

# plan: for each staged C file, print its architecture, its object and the cache file for
# its symbols. That file's name hashes the C file and what it can depend on: the staged
# headers in include/, and the staged files in its own directory other than C files.
plan() {
	local -A inputs hashes
	local sum file directory common sources=()

	common="$bits $tristate $off $compile_hash"
	while read -r sum file; do
		find_directory "$file"
		if [[ $file == include/* ]]; then
			common+=" $sum $file"
		elif [[ $file == *.c ]]; then
			[[ $directory ]] || die "scripts/series/directories has no line for $file"
			! wanted "$file" || sources+=("$sum $file")
		elif [[ $directory ]]; then
			inputs[$directory]+=" $sum $file"
		fi
	done < <(cd "$tmp/staged" && find . -type f -printf '%P\n' | sort | xargs sha256sum)

	for file in "${sources[@]}"; do
		sum=${file::16} file=${file#* }
		find_directory "$file"
		[[ ${arch_of[$directory]} != - ]] || continue
		: "${hashes[$directory]:=$(sha256sum <<<"$common ${arch_of[$directory]} \
			${options_of[$directory]} ${inputs[$directory]:-}")}"
		echo "${arch_of[$directory]} ${file%.c}.o $dir/symbols/${hashes[$directory]::16}-$sum"
	done
}

# verify_object OBJECT: fail if a normal build would leave OBJECT out. kbuild compiles an
# object that is named on its command line even if its option is off or no Makefile lists
# it. In that case it compiles without -DMODULE, which this detects.
verify_object() {
	local directory option

	find_directory "$1"
	option=$(config_lines "${options_of[$directory]%% *}")
	grep -qx "$option" "$tree/build/.config" || die "Kconfig dropped $option on $arch"
	[[ CONFIG_DRM_TELEMETRY =~ ^CONFIG_($off)$ ]] ||
		! grep -qsx 'config DRM_TELEMETRY' "$tree/drivers/gpu/drm/Kconfig" ||
		grep -qx CONFIG_DRM_TELEMETRY=y "$tree/build/.config" ||
		die "Kconfig dropped CONFIG_DRM_TELEMETRY on $arch"

	[[ $option == *=y ]] || grep -q -e ' -DMODULE ' "$tree/build/${1%/*}/.${1##*/}.cmd" ||
		die "$1 is in no module on $arch: see its Makefile, and scripts/series/directories"
}

# compile_for ARCH: compile the objects in $tmp/plan for ARCH whose symbols are not cached.
# Objects that fail are added to $tmp/broken.
compile_for() {
	local -A symbols
	local arch=$1 on object file directory

	while read -r on object file; do
		[[ $on != "$arch" || -e $file ]] || symbols[$object]=$file
	done <"$tmp/plan"
	[[ ${symbols[*]} ]] || return 0

	patch_tree
	configure
	: >"$tmp/errors"
	if ! LC_ALL=C kmake -k "${!symbols[@]}" >"$tmp/make" 2>&1; then
		cat "$tmp/make"
		sed -n 's/.*\*\*\* \[.*: \(drivers\/.*\.o\)\] Error .*/\1/p' "$tmp/make" >"$tmp/errors"
		[[ -s $tmp/errors ]] || die "make failed on $arch"
		cat "$tmp/errors" >>"$tmp/broken"
	fi

	for object in "${!symbols[@]}"; do
		! grep -qxF "$object" "$tmp/errors" || continue
		verify_object "$object"
		find_directory "$object"
		[[ $object != */tests/* ]] || directory+=/tests
		nm -P "$tree/build/$object" | sed "s|^|$directory $object |" >"$tmp/symbols"
		mv "$tmp/symbols" "${symbols[$object]}"
	done
}

# verify_symbols PATCH...: fail if an object refers to a symbol that a link would not find:
# - a symbol of the series that is undefined, or is in another module and not exported;
# - a compiler helper that the kernel lacks, such as 64-bit division;
# - a symbol that matches $absent.
verify_symbols() {
	local missing

	# Take our symbols from the lines that the patches add, because some drivers already
	# have symbols with "telemetry" in their names.
	{ grep -h '^+' "$@" | grep -oE '\w*telemetry\w*|drm_sched_set_engine' || true; } |
		sort -u >"$tmp/ours"

	# shellcheck disable=SC2016
	missing=$(cut -d' ' -f3 "$tmp/plan" | xargs -rd '\n' awk -v absent="$absent" '
		NF == 1 { ours[$1]; next }
		$4 == "U" { needed[$1, $3] = $2 ":" $3; next }
		{ defined[$1, $3] }
		sub(/^__export_symbol_/, "", $3) { exported[$3] }
		END {
			helpers = "^__(aeabi_(u?ldivmod|[df]|.*2[df])|u?(div|mod|divmod)di[34]$)"
			for (key in needed) {
				split(key, part, SUBSEP)
				name = part[2]
				if (name ~ helpers || name ~ absent ||
				    (name in ours && !(key in defined) && !(name in exported)))
					print needed[key]
			}
		}' "$tmp/ours")
	[[ ! $missing ]] || die "undefined: ${missing//$'\n'/ }"
}

# compile PATCH...
compile() {
	local arch

	stage "$tmp/staged" "$@"
	# Early in the series DRM_TELEMETRY has no Kconfig prompt, so it cannot be turned
	# on. Add a prompt, so that the code of those patches is compiled too.
	[[ ! -e $tmp/staged/drivers/gpu/drm/Kconfig ]] ||
		sed -i '/^config DRM_TELEMETRY$/{n;s/bool$/& "Not offered yet"/}' \
			"$tmp/staged/drivers/gpu/drm/Kconfig"

	read_directories
	mkdir -p "$dir/symbols"
	plan >"$tmp/plan"
	: >"$tmp/broken"
	for arch in arm64 x86_64 arm i386; do
		compile_for "$arch"
	done
	[[ ! -s $tmp/broken ]] || die "cannot compile $(xargs <"$tmp/broken")"
	verify_symbols "$@"
}

compile_hash=$(cat "$top"/scripts/series/{compile.sh,config} <(gcc --version) | sha256sum)
