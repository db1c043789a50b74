package gclog

import (
	"regexp"
	"sync"
)

// The digits are bounded so that no sum overflows.
const sizePattern = `(?:\d{1,12}(?:[.,]\d)?[BK]|\d{1,8}(?:[.,]\d)?M|\d{1,5}(?:[.,]\d)?G)`

type patterns struct {
	change, threshold  *regexp.Regexp
	regions, firstSize *regexp.Regexp // of unified logs
	g1Heap, occupancy  *regexp.Regexp // of older ones
}

var compiled = sync.OnceValue(func() *patterns {
	const size = `(` + sizePattern + `)`
	const capacityBefore = `(?:\((?:` + sizePattern + `|\d+%)\))?`
	const eden, survivors = `\[Eden: ` + size + `\S*->` + size + `\S*`, ` Survivors: ` + size + `->` + size
	return &patterns{
		change:    regexp.MustCompile(`\b` + size + capacityBefore + `->` + size + `(?:\(` + size + `\))?`),
		threshold: regexp.MustCompile(`new threshold (\d{1,2}) \(max (?:threshold )?(\d{1,2})\)`),
		regions:   regexp.MustCompile(`^(\w+) regions: (\d{1,7})->(\d{1,7})`),
		firstSize: regexp.MustCompile(sizePattern),
		g1Heap:    regexp.MustCompile(eden + survivors + ` Heap: (.*)`),
		occupancy: regexp.MustCompile(` \d+K\(\d+K\) *,`),
	}
})
