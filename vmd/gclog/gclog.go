// Package gclog writes the collectors' events as JDK 8's GC log and as the unified log of -Xlog.
package gclog

import (
	"fmt"
	"io"
	"time"

	"govm/gc"
	"govm/vmd/flags"
)

const defaultDecorators = "uptime,level,tags"

// Options says what to log.
type Options struct {
	// Flags must be resolved.
	Flags *flags.Values
	// Xlog holds what follows "-Xlog:" in each such option.
	Xlog []string
	// Start is when the VM started.
	Start time.Time
	// Header opens a log file in JDK 8's format.
	Header         func() string
	Stdout, Stderr io.Writer
	Warn           func(option, message string)
}

// Log is the VM's logs. Its methods may be called from any thread.
type Log struct {
	heap    heapText
	classic *classic
	unified *unified
	// stdout is the output that the management beans switch.
	stdout *output
	subscriptions
}

// Open checks the options and creates the files that they name.
func Open(o Options) (*Log, error) {
	f := o.Flags
	l := &Log{heap: heapText{f.Collector, f.Describe(), f.G1HeapRegionSize, new(f.Config)}}
	l.unified = &unified{heapText: l.heap, start: o.Start}
	if f.PrintGC && f.Collector == gc.Z {
		o.Xlog = append([]string{unifiedInstead(&f.Logging)}, o.Xlog...)
	}
	for _, option := range append([]string{recorderDefaults}, o.Xlog...) {
		if err := l.unified.configure(option, &o); err != nil {
			return nil, fmt.Errorf("Invalid -Xlog option '-Xlog:%s': %w", option, err)
		}
	}
	if err := l.unified.open(); err != nil {
		return nil, err
	}
	if f.Collector != gc.Z && (f.PrintGC || f.PrintTenuringDistribution || f.PrintHeapAtGC) {
		l.classic = &classic{heapText: l.heap, Logging: f.Logging, start: o.Start, out: o.Stdout}
		if f.GCLogFile != "" {
			file := &logFile{path: expandName(f.GCLogFile, o.Start), header: o.Header(), warn: o.Warn}
			if f.UseGCLogFileRotation {
				file.count, file.limit = f.NumberOfGCLogFiles, f.GCLogFileSize
			}
			if err := file.open(); err != nil {
				return nil, err
			}
			l.classic.out = file
		}
	}
	l.unified.started(&f.Config)
	given := len(l.unified.outputs)
	l.stdout, _ = l.unified.outputNamed("stdout", &o) // only a file's name can be bad
	if len(l.unified.outputs) > given {
		return l, l.stdout.setDecorators(defaultDecorators)
	}
	return l, nil
}

// unifiedInstead returns the -Xlog option that is nearest to JDK 8's flags.
func unifiedInstead(f *flags.Logging) string {
	what := "gc"
	where := "stdout"
	decorators := defaultDecorators
	if f.PrintGCDetails {
		what = "gc*"
	}
	if f.PrintGCDateStamps {
		decorators += ",time"
	}
	if f.GCLogFile != "" {
		where = `file="` + f.GCLogFile + `"`
	}
	option := what + ":" + where + ":" + decorators
	if f.GCLogFile != "" && f.UseGCLogFileRotation {
		option += fmt.Sprintf(":filecount=%d,filesize=%d", f.NumberOfGCLogFiles, f.GCLogFileSize)
	}
	return option
}

// LogsExit reports whether Exit writes anything.
func (l *Log) LogsExit() bool {
	return l.classic != nil && l.classic.PrintGCDetails || l.unified.enabled(tagsHeapExit, info)
}

// Exit writes the closing heap summary.
func (l *Log) Exit(usage gc.Usage, metaspace gc.MetaspaceUsage) {
	if l.classic != nil && l.classic.PrintGCDetails {
		l.classic.write("Heap\n" + l.heap.summary(&usage, metaspace, true))
	}
	l.unified.printLines(tagsHeapExit, info, "", "Heap\n"+l.heap.summary(&usage, metaspace, false))
}
