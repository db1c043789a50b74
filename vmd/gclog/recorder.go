package gclog

import "strings"

// Flight Recorder's levels, as the library numbers them: from 1 for trace.
const (
	RecorderInfo = 3 + iota
	RecorderWarning
	RecorderError
	recorderOff
)

// recorderDefaults are shown unless an option says otherwise.
const recorderDefaults = "jfr*=warning,jfr+startup=info"

// recorderTags takes the name of one of the library's tags. The finer ones share a tag set.
func recorderTags(name string) tagSet {
	switch {
	case name == "JFR_START":
		return tagsRecorderStartup
	case name == "JFR_EVENT":
		return tagsRecorderEvent
	case name == "JFR_SYSTEM_EVENT":
		return tagsRecorderSystemEvent
	case strings.HasPrefix(name, "JFR_SYSTEM"):
		return tagsRecorderSystem
	}
	return tagsRecorder
}

// RecorderLevel returns the lowest level that is shown for one of Flight Recorder's tags.
func (l *Log) RecorderLevel(tag string) int {
	finest := off
	for _, out := range l.unified.outputs {
		finest = max(finest, out.level(recorderTags(tag)))
	}
	return recorderOff - int(finest)
}

// Recorder logs the lines of a message of Flight Recorder.
func (l *Log) Recorder(tag string, at int, message string) {
	l.unified.printLines(recorderTags(tag), level(recorderOff-at), "", message)
}
