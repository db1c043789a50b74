package gclog

import (
	"regexp"
	"sync"
)

// The digits are bounded so that no sum overflows.
const (
	numberPattern = `\d{1,10}(?:[.,]\d{1,9})?`
	sizePattern   = `(?:\d{1,12}(?:[.,]\d)?[BK]|\d{1,8}(?:[.,]\d)?M|\d{1,5}(?:[.,]\d)?G)`
	datePattern   = `\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d[.,]\d{3}[+-]\d{4}`
)

type patterns struct {
	change, threshold                         *regexp.Regexp
	summary, regions, firstSize, uptime, date *regexp.Regexp // of unified logs
	start, aside, pause, g1Heap               *regexp.Regexp // of JDK 8's
}

var compiled = sync.OnceValue(func() *patterns {
	const stamps = `(?:(` + datePattern + `): )?(?:(\d{1,10}[.,]\d{3}): )?(?:#\d+: )?`
	const s = `(` + sizePattern + `)`
	return &patterns{
		change:    regexp.MustCompile(`\b(` + sizePattern + `)(?:\((?:` + sizePattern + `|\d+%)\))?->(` + sizePattern + `)(?:\((` + sizePattern + `)\))?`),
		threshold: regexp.MustCompile(`new threshold (\d{1,2}) \(max (?:threshold )?(\d{1,2})\)`),
		summary:   regexp.MustCompile(` (` + numberPattern + `)ms$`),
		regions:   regexp.MustCompile(`^(\w+) regions: (\d{1,7})->(\d{1,7})`),
		firstSize: regexp.MustCompile(sizePattern),
		uptime:    regexp.MustCompile(`\[(\d{1,19}(?:[.,]\d{3})?)(s|ms|ns) *\]`),
		date:      regexp.MustCompile(`\[(` + datePattern + `)\]`),
		start:     regexp.MustCompile(stamps + `$`),
		aside:     regexp.MustCompile(stamps + `\[(?:GC|CMS)[- ]concurrent-[^\]]*\]`),
		pause:     regexp.MustCompile(`, (` + numberPattern + `) secs$`),
		g1Heap:    regexp.MustCompile(`\[Eden: ` + s + `\S*->` + s + `\S* Survivors: ` + s + `->` + s + ` Heap: (.*)`),
	}
})
