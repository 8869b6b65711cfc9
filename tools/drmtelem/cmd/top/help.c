// SPDX-License-Identifier: MIT
#include "cmd/top/help.h"
#include "cmd/top/paint.h"

const struct paragraph *help_paragraphs(void)
{
	static struct paragraph paragraphs[] = {
		{ "Marks on a load", NULL },
		{ "≤40%", "an upper bound: work was queued for that share of the time" },
		{ "~40%", "an estimate: sampled from a percentage that firmware gives" },
		{ "Keys", NULL },
		{ "up down", "select a device, or a client below the devices (also k j)" },
		{ "tab", "go between the devices and the clients" },
		{ "enter", "show only the selected device and its clients, or all" },
		{ "l", "give the list of clients the whole screen, or go back" },
		{ "pgup pgdn", "scroll the clients; home and end go to the ends" },
		{ "/ f F4", "filter by pid, user, command, cgroup or device" },
		{ "< >", "sort by the previous or next column; S or F6 for a menu" },
		{ "I R", "reverse the order" },
		{ "s", "sort by load or by memory" },
		{ "i", "show the selected client's details" },
		{ "K F9", "send it a signal, after a confirmation" },
		{ "space p", "pause or resume" },
		{ "+ -", "make the interval longer or shorter" },
		{ "r", "graph the next memory region" },
		{ "c", "hide or show the clients" },
		{ "esc", "end the zoom, the filter or the selection" },
		{ "ctrl-l", "draw the screen again" },
		{ "q F10", "quit" },
		{ "Keys in a replay", NULL },
		{ "left right", "go back or forward by one interval" },
		{ "{ }", "by 30 intervals (also shift with left or right)" },
		{ "g G", "go to the start or the end" },
		{ "0 to 9", "go to 0% to 90% of the recording" },
		{ "n N", "go to the next or previous mark" },
		{ "[ ]", "play slower or faster" },
		{ "In a graph", NULL },
		{ "zzz", "the device did no work, and mostly slept" },
		{ "dots", "there is no figure for that time" },
		{ "dashes", "the frequency was limited to below that line" },
		{}
	};

	if (paint_is_ascii())
		paragraphs[1].label = "<=40%";
	return paragraphs;
}
