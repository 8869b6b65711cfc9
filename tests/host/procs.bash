# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# A made-up /proc in ./proc, for the programs that read fdinfo.

# stage PID NAME START-TIME NODE [LINE...]: a process that holds NODE, with those lines of fdinfo.
stage() {
	local dir=proc/$1

	mkdir -p proc/{self,1} "$dir"/{fd,fdinfo}
	ln -s "$4" "$dir/fd/3"
	echo "$2" >"$dir/comm"
	echo "$1 ($2) S 1 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 $3 0" >"$dir/stat"
	printf '%s\n' 'drm-driver: made-up' "${@:5}" >"$dir/fdinfo/3"
	# The leak check needs the real /proc, which is also where ASan reads its options.
	printf 'ASAN_OPTIONS=detect_leaks=0\0' >proc/self/environ
}

# block PID: make its fdinfo a FIFO.
block() {
	rm "proc/$1/fdinfo/3"
	mkfifo "proc/$1/fdinfo/3"
}
