package threaddump

import (
	"regexp"
	"sync"
)

type patternSet struct {
	// The heads of Thread.dump_to_file, jstack -F, Thread.toString and Hadoop.
	toFileHead, debuggerHead, toStringHead, hadoopHead *regexp.Regexp
	// hashedObject is "Class@1f32e575", as Object.toString has it.
	hashedObject, owner, ownerID *regexp.Regexp
	// reportedObject is a lock in the VM's report on deadlocks.
	reportedObject *regexp.Regexp
	verdictEnd     *regexp.Regexp
	exception      *regexp.Regexp
	// jsonList opens a list that may hold threads.
	jsonList *regexp.Regexp
}

var patterns = sync.OnceValue(func() *patternSet {
	const state = `(?:NEW|RUNNABLE|BLOCKED|WAITING|TIMED_WAITING|TERMINATED)`
	return &patternSet{
		toFileHead:   regexp.MustCompile(`(?s)^(.*?\s|)#(\d+) "(.*)"(?: virtual)?(?: (` + state + `) \S+)?$`),
		debuggerHead: regexp.MustCompile(`^(.*\s|)Thread (?:t@)?(\d+): \(state = (\w+)`),
		toStringHead: regexp.MustCompile(`^(?:Virtual)?Thread\[(?:#(\d+),)?(.*),\d+,[^,]*\]:?$`),
		hadoopHead:   regexp.MustCompile(`(?:^|\s)Thread (\d+) \((.*)\):$`),
		hashedObject: regexp.MustCompile(`([^\s<=@]+)@(?:0x)?([0-9a-fA-F]{1,16})\b`),
		owner:        regexp.MustCompile(`(?:[Oo]wned by|held by|Blocked by|, owner):? +(.*)`),
		ownerID: regexp.MustCompile(
			`(?:^|\s)\(?(?:(?i:t?id)=|t@|#|thread )(0x[0-9a-f]+|\d+)\)?$|^(\d+) \(.*\)$`,
		),
		reportedObject: regexp.MustCompile(`(?:object |Object@|synchronizer )(0x[0-9a-fA-F]+)\b`),
		verdictEnd:     regexp.MustCompile(`Found \d+ deadlocks?\.`),
		exception: regexp.MustCompile(
			`^(?:Exception in thread |Caused by: |Suppressed: |` +
				`(?:[\w$]+\.)+[\w$]*(?:Exception|Error|Throwable)[\w$]*(?::|$))`),
		jsonList: regexp.MustCompile(`"(?:threads|value)" ?: ?\[`),
	}
})
