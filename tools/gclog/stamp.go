package gclog

import (
	"strings"
	"time"
)

// stamp is when an event happened, in seconds, by each of the clocks that the log has.
type stamp struct {
	uptime, date       float64
	hasUptime, hasDate bool
}

// numberAtEnd reads a text's last word as a number, if it is one. It is bounded so that no sum overflows.
func numberAtEnd(text string) (float64, bool) {
	const longest = 20
	digits := text[len(strings.TrimRight(text, "0123456789.,")):]
	digits = strings.TrimLeft(digits, ".,")
	separators := strings.Count(digits, ".") + strings.Count(digits, ",")
	if digits == "" || len(digits) > longest || separators > 1 {
		return 0, false
	}
	return number(digits), true
}

// dateAtEnd reads a date such as 2026-03-12T08:15:02.004+0100.
func dateAtEnd(text string) (seconds float64, ok bool) {
	const layout = "2006-01-02T15:04:05.000-0700"
	if utc, found := strings.CutSuffix(text, "Z"); found {
		text = utc + "+0000"
	}
	text = text[max(0, len(text)-len(layout)):]
	if len(text) < len(layout) || text[10] != 'T' {
		return 0, false
	}
	date, err := time.Parse(layout, text)
	return float64(date.UnixMilli()) / 1000, err == nil
}

// legacyStamp reads the "DATE: UPTIME: #ID: " before an event, of which each part may be missing.
// Stamps that two threads wrote into each other count as missing.
func legacyStamp(text string) (at stamp) {
	text, stamped := strings.CutSuffix(strings.TrimRight(text, " "), ":")
	if !stamped {
		return at
	}
	if before, ok := strings.CutSuffix(strings.TrimRight(text, "0123456789"), "#"); ok {
		text = strings.TrimSuffix(before, ": ")
	}
	at.date, at.hasDate = dateAtEnd(text)
	if at.hasDate {
		return at
	}
	before := strings.TrimRight(text, "0123456789.,")
	hasFraction := strings.ContainsAny(text[len(before):], ".,")
	if !hasFraction || strings.HasSuffix(before, "+") || strings.HasSuffix(before, "-") || endsInClock(before) {
		return stamp{}
	}
	at.uptime, at.hasUptime = numberAtEnd(text)
	at.date, at.hasDate = dateAtEnd(strings.TrimSuffix(before, ": "))
	return at
}

// endsInClock finds the "08:15:" that stands before the seconds in a collector's stamp.
func endsInClock(text string) bool {
	n := len(text)
	return n >= 2 && text[n-1] == ':' && isDigit(text[n-2])
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// unifiedStamp reads the decorators. Of two in the same unit, the uptime comes second.
func unifiedStamp(decorators string) (at stamp) {
	const earliestDate = 1e9 // timemillis counts from 1970
	var nanoseconds []float64
	for decorator := range strings.SplitSeq(decorators, "]") {
		decorator = strings.TrimSpace(decorator[strings.LastIndexByte(decorator, '[')+1:])
		if decorator == "" || !isDigit(decorator[0]) {
			continue
		}
		digits := strings.TrimRight(decorator, "mns")
		unit := decorator[len(digits):]
		n, ok := numberAtEnd(digits)
		switch {
		case unit == "":
			if date, ok := dateAtEnd(decorator); ok {
				at.date, at.hasDate = date, true
			}
		case !ok:
		case unit == "s":
			at.uptime, at.hasUptime = n, true
		case unit == "ms" && n/1e3 < earliestDate:
			at.uptime, at.hasUptime = n/1e3, true
		case unit == "ms":
			at.date, at.hasDate = n/1e3, true
		case unit == "ns":
			nanoseconds = append(nanoseconds, n/1e9)
		}
	}
	switch {
	case at.hasUptime:
	case len(nanoseconds) > 1:
		at.uptime, at.hasUptime = nanoseconds[1], true
	case len(nanoseconds) == 1 && !at.hasDate: // it may be timenanos, which counts from any point
		at.date, at.hasDate = nanoseconds[0], true
	}
	return at
}
