#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The -o of metrics, stat and perfetto, when root writes into another user's folder.
# shellcheck disable=SC2154

load ../host/cli

OTHER=4242
COMMANDS=('mock-drmtelem metrics' 'drmtelem stat -i run.jsonl' 'drmtelem perfetto --input run.jsonl')

setup_file() {
	((EUID == 0)) || { echo 'these tests act as two users: run them as root' >&2 && false; }
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	windows '{busy: 5}' >run.jsonl
	install -d -o "$OTHER" theirs
	mkdir outside
	echo secret >outside/file
	chmod 600 outside/file
}

teardown() {
	[[ ! ${swapper-} ]] || kill "$swapper"
}

# save COMMAND PATH
save() {
	# shellcheck disable=SC2086
	timeout -s KILL 20 $1 -o "$2"
}

# all_refuse PATH REASON
all_refuse() {
	local command

	for command in "${COMMANDS[@]}"; do
		run -1 save "$command" "$1"
		[[ $output == "drmtelem: cannot write $1: $2"* ]]
	done
}

# their_link TARGET NAME
their_link() {
	ln -sfn "$1" "$2"
	chown -h "$OTHER" "$2"
}

outside_is_untouched() {
	[[ $(ls -A outside) == file && $(<outside/file) == secret ]]
	[[ $(stat -c %u:%a outside/file) == 0:600 ]]
}

@test "another user's symbolic link is refused, wherever it points" {
	mkfifo fifo
	for target in ../outside/file ../outside/new ../outside ../fifo /dev/null /dev/stdout; do
		their_link "$target" theirs/out
		all_refuse theirs/out "the symbolic link 'out' belongs to another user (uid $OTHER)"
	done
	outside_is_untouched
}

@test "another user's symbolic link is refused as a folder, and behind a link of our own" {
	their_link ../outside theirs/sub
	ln -s theirs/sub/file ours
	for path in theirs/sub/file theirs/sub/new ours /dev/fd/7/sub/file; do
		all_refuse "$path" "the symbolic link 'sub' belongs to another user" 7<theirs
	done
	outside_is_untouched
}

@test "another user's FIFO is refused, and so is a hard link to a FIFO or a link of ours" {
	mkfifo theirs/out fifo
	chown "$OTHER" theirs/out
	all_refuse theirs/out "the FIFO 'out' belongs to another user"
	ln -f fifo theirs/out
	all_refuse theirs/out "the FIFO 'out' has a hard link"
	ln -s "$PWD/outside/file" link
	ln -fP link theirs/out
	all_refuse theirs/out "the symbolic link 'out' has a hard link"
	outside_is_untouched
}

@test "nothing is written through a hard link" {
	for command in "${COMMANDS[@]}"; do
		ln -f outside/file theirs/out
		save "$command" theirs/out
		[[ -s theirs/out && ! theirs/out -ef outside/file ]]
		outside_is_untouched
	done
}

@test "a user who swaps names while we write gets nothing" {
	# Puts a link to the outside, a FIFO or a file of its own over each name in the folder.
	# shellcheck disable=SC2016
	(cd theirs && exec setpriv --reuid "$OTHER" --regid "$OTHER" --clear-groups perl -MPOSIX -e '
		for (my $i = 0; ; $i++) {
			opendir my $dir, ".";
			for ("out", grep { !/^(\.\.?|out|new)$/ } readdir $dir) {
				if ($i % 4 == 0) { mkfifo "new", 0666 }
				elsif ($i % 4 == 1) { open my $file, ">", "new" }
				else { symlink "../outside/file", "new" }
				rename "new", $_;
			}
		}') 3>&- &
	swapper=$!
	until [[ -e theirs/out ]]; do kill -0 "$swapper"; done
	for _ in {1..40}; do
		for command in "${COMMANDS[@]}"; do
			save "$command" theirs/out 2>>log || (($? == 1))
		done
	done
	outside_is_untouched
	run -1 grep -v 'belongs to another user' log
}

@test "the old file's owner and mode are kept, and a new file follows the umask" {
	umask 027
	for command in "${COMMANDS[@]}"; do
		install -o "$OTHER" -g 4243 -m 4604 /dev/null theirs/out
		save "$command" theirs/out
		[[ -s theirs/out && $(stat -c %u:%g:%a theirs/out) == "$OTHER:4243:604" ]]
		rm theirs/out
		save "$command" theirs/out
		[[ $(stat -c %u:%a theirs/out) == 0:640 && $(ls -A theirs) == out ]]
	done
}

@test "our own links and FIFOs, descriptors and /dev/null all work" {
	mkfifo fifo
	ln -s "$PWD/theirs/" folder
	ln -s ../folder/../made theirs/link
	for command in "${COMMANDS[@]}"; do
		rm -f made
		save "$command" folder//link
		[[ -L theirs/link && -s made ]]
		save "$command" /dev/null
		save "$command" /dev/stdout | cmp - made
		save "$command" fifo 3>&- &
		cmp fifo made
		wait $!
		echo kept >log
		save "$command" /dev/fd/7 7>>log
		cmp log <(echo kept && cat made)
	done
}

# as_other ARG...: run drmtelem as the other user, to whom the checkout may be closed.
as_other() {
	setpriv --reuid "$OTHER" --regid "$OTHER" --clear-groups /dev/fd/8 "$@" \
		<run.jsonl 8<"$(command -v drmtelem)"
}

@test "an ordinary user follows root's links and their own" {
	chmod 755 .
	ln -s theirs/link roots
	their_link out theirs/link
	as_other stat -i - -o roots
	[[ -L roots && -L theirs/link && -s theirs/out ]]
}

@test "perfetto overwrites a file that it may write but not replace" {
	touch trace mounted
	drmtelem perfetto --input run.jsonl -o expected
	unshare --mount sh -c 'mount --bind trace mounted &&
		drmtelem perfetto --input run.jsonl -o mounted'
	cmp trace expected
}

@test "a path that leads nowhere is refused with the cause" {
	ln -s loop loop
	all_refuse loop 'Too many levels of symbolic links'
	all_refuse theirs/ 'Is a directory'
	all_refuse absent/ 'No such file'
	all_refuse outside/file/ 'Not a directory'
	outside_is_untouched
}

@test "on a full disk, text on stdout ends with a whole line" {
	mock-drmtelem metrics >whole
	mkdir disk
	run -0 unshare --mount bash -c 'mount -t tmpfs -o size=4k none disk
		{ printf "%3900s\n" "" && mock-drmtelem metrics; } >disk/out
		tail -n +2 disk/out >short'
	[[ $output == *'No space left'* && -s short ]]
	head -n "$(wc -l <short)" whole | cmp - short
}

@test "a member of a file's group keeps that group, and perfetto keeps the owner too" {
	local member=(setpriv --reuid 4243 --regid 4243 --groups "$OTHER")

	cp "$(command -v drmtelem)" "$(dirname "$(command -v drmtelem)")"/../libexec/*/*-perfetto .
	chmod 755 .
	install -d -m 1777 sticky
	install -d -m 777 plain
	for file in {sticky,plain}/trace plain/report; do
		install -o "$OTHER" -g "$OTHER" -m 664 /dev/null "$file"
	done
	for file in {sticky,plain}/trace; do
		"${member[@]}" ./drmtelem-perfetto -i run.jsonl -o "$file"
		[[ -s $file && $(stat -c %u:%g:%a "$file") == "$OTHER:$OTHER:664" ]]
	done
	"${member[@]}" ./drmtelem stat -i run.jsonl -o plain/report
	[[ -s plain/report && $(stat -c %g:%a plain/report) == "$OTHER:664" ]]
}
