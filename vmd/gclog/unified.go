package gclog

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

// level is how much detail a message is, or an output wants.
type level int

const (
	off level = iota
	errorLevel
	warning
	info
	debug
	trace
)

var levelNames = [...]string{
	off: "off", errorLevel: "error", warning: "warning", info: "info", debug: "debug", trace: "trace",
}

// tagSet is a kind of message.
type tagSet int

const (
	tagsGC tagSet = iota
	tagsInit
	tagsStart
	tagsTask
	tagsPhases
	tagsMarking
	tagsHeap
	tagsHeapExit
	tagsMetaspace
	tagsCPU
	tagsPromotion
	tagsAge
	tagsRef
	tagsClassLoad
	tagsClassUnload
	tagsRecorder
	tagsRecorderStartup
	tagsRecorderEvent
	tagsRecorderSystem
	tagsRecorderSystemEvent
)

var tagSetNames = [...]string{
	tagsGC: "gc", tagsInit: "gc,init", tagsStart: "gc,start", tagsTask: "gc,task", tagsPhases: "gc,phases",
	tagsHeap: "gc,heap", tagsHeapExit: "gc,heap,exit", tagsMetaspace: "gc,metaspace", tagsCPU: "gc,cpu",
	tagsMarking: "gc,marking", tagsPromotion: "gc,promotion", tagsAge: "gc,age", tagsRef: "gc,ref",
	tagsClassLoad: "class,load", tagsClassUnload: "class,unload",
	tagsRecorder: "jfr", tagsRecorderStartup: "jfr,startup", tagsRecorderEvent: "jfr,event",
	tagsRecorderSystem: "jfr,system", tagsRecorderSystemEvent: "jfr,system,event",
}

// message is what decorators know of a line.
type message struct {
	tags   tagSet
	level  level
	time   time.Time
	uptime time.Duration
}

type decorator struct {
	name, short string
	text        func(message) string
}

// decorators appear in this order, whatever the option's.
var decorators = [...]decorator{
	{"time", "t", func(m message) string { return m.time.Format(dateLayout) }},
	{"utctime", "utc", func(m message) string { return m.time.UTC().Format(dateLayout) }},
	{"uptime", "u", func(m message) string { return fmt.Sprintf("%.3fs", m.uptime.Seconds()) }},
	{"timemillis", "tm", func(m message) string { return fmt.Sprintf("%dms", m.time.UnixMilli()) }},
	{"uptimemillis", "um", func(m message) string { return fmt.Sprintf("%dms", m.uptime.Milliseconds()) }},
	{"timenanos", "tn", func(message) string {
		var now unix.Timespec
		_ = unix.ClockGettime(unix.CLOCK_MONOTONIC, &now) // every Linux has this clock
		return fmt.Sprintf("%dns", now.Nano())
	}},
	{"uptimenanos", "un", func(m message) string { return fmt.Sprintf("%dns", m.uptime.Nanoseconds()) }},
	{"hostname", "hn", func(message) string {
		name, _ := os.Hostname() // a host without a name gets an empty bracket
		return name
	}},
	{"pid", "p", func(message) string { return strconv.Itoa(os.Getpid()) }},
	{"tid", "ti", func(message) string { return strconv.Itoa(unix.Gettid()) }},
	{"level", "l", func(m message) string { return levelNames[m.level] }},
	{"tags", "tg", func(m message) string { return tagSetNames[m.tags] }},
}

// output is a stream or a file, with what it shows.
type output struct {
	name      string
	writer    io.Writer
	file      *logFile
	levels    [len(tagSetNames)]atomic.Int32
	decorated [len(decorators)]bool
	// widths holds the longest text of each decorator so far, to which later ones are padded.
	widths [len(decorators)]int
}

// unified writes the format of -Xlog. The outputs are fixed before the first message.
type unified struct {
	heapText
	start   time.Time
	outputs []*output
	mu      sync.Mutex
}

func (u *unified) open() error {
	for _, out := range u.outputs {
		if out.file != nil {
			if err := out.file.open(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (u *unified) enabled(tags tagSet, l level) bool {
	return slices.ContainsFunc(u.outputs, func(out *output) bool { return out.level(tags) >= l })
}

func (u *unified) printf(tags tagSet, l level, format string, args ...any) {
	if !u.enabled(tags, l) {
		return
	}
	text := fmt.Sprintf(format, args...)
	u.mu.Lock()
	defer u.mu.Unlock()
	now := time.Now()
	for _, out := range u.outputs {
		if out.level(tags) >= l {
			out.write(message{tags, l, now, now.Sub(u.start)}, text)
		}
	}
}

func (u *unified) printLines(tags tagSet, l level, prefix, text string) {
	for line := range strings.Lines(text) {
		u.printf(tags, l, "%s%s", prefix, strings.TrimSuffix(line, "\n"))
	}
}

func (out *output) write(m message, text string) {
	var line []byte
	for i := range decorators {
		if out.decorated[i] {
			decoration := decorators[i].text(m)
			out.widths[i] = max(out.widths[i], len(decoration))
			line = fmt.Appendf(line, "[%-*s]", out.widths[i], decoration)
		}
	}
	if line != nil {
		line = append(line, ' ')
	}
	_, _ = out.writer.Write(append(append(line, text...), '\n')) // a full disk must not end the program
}
