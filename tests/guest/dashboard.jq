# SPDX-License-Identifier: GPL-2.0-only
# Turn a Grafana dashboard's queries into requests for Prometheus, and judge the answers.

# Each query, wherever it is: panels may be nested in rows.
def queries:
	(.templating.list[] | select(.type == "query") | {title: .name, variable: .query}),
	(.. | objects | select(.targets) |
		{title, unit: .fieldConfig.defaults.unit} + (.targets[] | {expr, legendFormat}));

# As Grafana writes the chosen values of a variable into a regular expression in a string.
def alternatives: map(gsub("\\."; "\\\\.")) | "(\(join("|")))";

# $chosen has a list of values for each variable.
def substitute($chosen):
	gsub("\\$__rate_interval"; "4s") | gsub("\\$(?<name>\\w+)"; $chosen[.name] | alternatives);

def request($chosen):
	if .variable then
		.variable | substitute($chosen) |
		capture("^label_values\\((?<series>.*), (?<name>\\w+)\\)$") // error("bad query: \(.)") |
		"label/\(.name)/values?match%5B%5D=\(.series | @uri)"
	else
		"query?query=\(.expr | substitute($chosen) | @uri)"
	end;

# The range of a query's highest value, by the panel's unit. A figure in the wrong unit, such
# as a load in percent or a counter without rate(), is outside it. "none" is for warnings.
def plausible: {
	percentunit: [0.001, 1.05], hertz: [2e8, 1e9], bytes: [4096, 1073741824],
	celsius: [20, 100], watt: [1, 300], short: [1, 3], none: [0, 0]
}[. // "no unit"];

# Print what is wrong with $answer, if anything.
def complaint($chosen; $answer):
	(.unit | plausible) as $range |
	if $answer.status != "success" then "it failed"
	elif .variable then select($answer.data != ($chosen[.title] | sort)) | "wrong choices"
	elif $answer.data.result == [] then "no result"
	elif $range == null then "the test does not know the unit \(.unit)"
	elif $answer.data.result | map(.value[1] | tonumber) |
		min < 0 or max < $range[0] or max > $range[1] then "not plausible as \(.unit)"
	else
		[.legendFormat // "" | scan("{{(\\w+)}}")[]] - ($answer.data.result[].metric | keys) |
		select(. != []) | "the legend needs the labels \(.)"
	end;
