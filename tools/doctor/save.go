package doctor

// -save writes the evidence anew from its models, and never copies an input: a log or a recording may hold anything.

import (
	"archive/zip"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"govm/attach/report"
	"govm/attach/threaddump"
	"govm/internal/version"
	pb "govm/proto/govmv1"
	"govm/tools/finding"
	"govm/tools/footprint"
	"govm/tools/gclog"
	"govm/tools/input"
	"govm/tools/secret"
	"govm/tools/threads"
	"govm/tools/vitals"
)

const (
	indexName    = "index.json"
	indexVersion = 1
	watchName    = "watch.json"
	logName      = "gc.log"
	caughtName   = "threads-in-system-gc.txt"
)

// index describes a saved archive. Its JSON names are documented.
type index struct {
	Version int       `json:"gojdoctor_version"`
	Writer  string    `json:"written_by"`
	Time    time.Time `json:"time"`
	Source  string    `json:"source"`
	Files   []entry   `json:"files"`
	Titles  []string  `json:"titles"`
	Notes   []string  `json:"notes"`
}

type entry struct {
	Name string `json:"name"`
	Kind string `json:"kind"`
}

// savedWatch is the part of a watch that no standard file can hold.
type savedWatch struct {
	Watched     time.Duration
	Partial     bool
	Last        *vitals.Vitals
	Collections *gclog.History
	Looks       []footprint.Look
	Uncollected *pb.Histogram
	Troubles    []finding.Finding
}

// archive keeps its first error.
type archive struct {
	index
	zip    *zip.Writer
	masker *secret.Masker
	err    error
}

func (a *archive) add(name, kind string, content io.Reader) {
	if a.err != nil {
		return
	}
	a.Files = append(a.Files, entry{name, kind})
	var w io.Writer
	w, a.err = a.zip.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: a.Time})
	if a.err == nil {
		_, a.err = io.Copy(w, content)
	}
}

func (a *archive) addText(name, kind, text string) {
	a.add(name, kind, strings.NewReader(a.masker.Met(text)))
}

// save writes the archive. It has the heap's content only if that is allowed.
func (r *Report) save(w io.Writer, withHeap bool) error {
	a := &archive{zip: zip.NewWriter(w), masker: secret.NewMasker()}
	a.index = index{
		Version: indexVersion, Writer: strings.TrimSpace(version.Line("gojdoctor")),
		Time: time.Now().Truncate(time.Second), Source: r.Source, Notes: r.Notes, Titles: []string{},
	}
	for _, f := range r.Findings {
		a.Titles = append(a.Titles, f.Title)
	}
	a.addSettings(r.evidence)
	a.addObservations(r.evidence)
	if withHeap {
		a.addHeapDumps(r.evidence)
	}
	text, _ := json.MarshalIndent(a.index, "", "  ") // only strings and numbers
	a.addText(indexName, "index", string(text))
	return cmp.Or(a.err, a.zip.Close())
}

// addSettings comes first, so that the masker meets the secrets before they turn up elsewhere.
func (a *archive) addSettings(e *Evidence) {
	var properties, command strings.Builder
	for _, p := range e.Properties.GetEntries() {
		fmt.Fprintf(&properties, "%s=%s\n", p.Key, strings.ReplaceAll(a.masker.Property(p.Key, p.Value), "\n", `\n`))
	}
	label := ""
	for line := range strings.Lines(e.CommandLine) {
		start, rest, _ := strings.Cut(strings.TrimSpace(line), ": ")
		switch {
		case start == "jvm_args" || start == "java_command":
			label = start
			fmt.Fprintf(&command, "%s: %s\n", label, a.masker.Command(rest))
		case strings.HasPrefix(start, "java_class_path") || start == "Launcher Type" || label == "":
			command.WriteString(a.masker.Text(line))
		}
	}
	var crashes []string
	for _, crash := range e.Crashes {
		crashes = append(crashes, crash.Masked(a.masker))
	}
	if e.Properties != nil {
		a.addText("properties.txt", "properties", properties.String())
	}
	if e.CommandLine != "" {
		a.addText("command-line.txt", "command_line", command.String())
	}
	for i, text := range crashes {
		a.addText(fmt.Sprintf("hs_err-%d.log", i+1), "crash_report", text)
	}
}

func (a *archive) addObservations(e *Evidence) {
	addDump := func(name string, dump *pb.ThreadDump) {
		text := report.AppendThreads(nil, dump, threads.ListsOwners(dump))
		a.addText(name, "thread_dump", a.masker.Text(string(text)))
	}
	if e.Caught != nil {
		addDump(caughtName, e.Caught)
	}
	if e.Threads != nil {
		for i, dump := range e.Threads.Dumps() {
			addDump(fmt.Sprintf("threads-%02d.txt", i+1), dump)
		}
	}
	if e.Collections != nil {
		a.addText(logName, "gc_log", e.Collections.Log())
	}
	for _, p := range e.Profiles {
		for i, name := range p.Names {
			p.Names[i] = a.masker.Met(a.masker.Text(name))
		}
		a.add(string(p.Event)+".jfr", "recording", strings.NewReader(string(p.JFR())))
	}
	for i, histogram := range e.Memory.Histograms {
		a.addText(fmt.Sprintf("histogram-%d.txt", i+1), "class_histogram", string(report.Histogram(histogram)))
	}
	text, err := json.Marshal(savedWatch{
		e.Watched, e.Partial, e.Last, e.Collections, e.Memory.Looks, e.Memory.Uncollected, e.Troubles,
	})
	a.err = cmp.Or(a.err, err)
	a.addText(watchName, "watch", string(text))
}

func (a *archive) addHeapDumps(e *Evidence) {
	for i, dump := range e.Memory.Dumps {
		plain, err := dump.Plain(nil)
		if err != nil {
			a.err = cmp.Or(a.err, err)
			return
		}
		a.add(fmt.Sprintf("heap-%d.hprof", i+1), "heap_dump", io.NewSectionReader(plain, 0, math.MaxInt64))
	}
}

// readSaved takes from the files those that are an archive's own, if they have its index.
func (r *reading) readSaved() error {
	named := func(name string) func(file) bool { return func(f file) bool { return filepath.Base(f.name) == name } }
	decode := func(name string, into any) (err error) {
		if i := slices.IndexFunc(r.files, named(name)); i >= 0 {
			failure := scan(r.files[i], func(text *input.Text) { err = json.NewDecoder(text).Decode(into) })
			return cmp.Or(failure, err)
		}
		return os.ErrNotExist
	}
	var saved index
	_ = decode(indexName, &saved) // without one, or with another program's, these are just files
	if saved.Version == 0 {
		return nil
	}
	if saved.Version > indexVersion {
		return fmt.Errorf("%s was saved by %s, whose format %d this release does not know",
			r.Source, saved.Writer, saved.Version)
	}
	r.Source += ", saved from " + saved.Source
	own := []string{indexName, watchName, caughtName, "properties.txt", "command-line.txt"}
	var watch savedWatch
	if err := decode(watchName, &watch); err != nil {
		r.note("Not used: %s: %v.", watchName, err)
	} else {
		r.Watched, r.Troubles = watch.Watched, watch.Troubles
		r.Partial = r.Partial || watch.Partial
		r.Last, r.Collections = watch.Last, watch.Collections
		r.Memory.Looks, r.Memory.Uncollected = watch.Looks, watch.Uncollected
		own = append(own, logName)
	}
	if watch.Partial { // they say what is missing
		r.Notes = append(r.Notes, saved.Notes...)
	}
	if i := slices.IndexFunc(r.files, named(caughtName)); i >= 0 {
		var caught threaddump.Saved
		_ = scan(r.files[i], func(text *input.Text) { _ = caught.Scan(text.Lines()) }) // it only adds a name
		r.Caught = caught.Dump
	}
	r.files = slices.DeleteFunc(r.files, func(f file) bool { return slices.Contains(own, filepath.Base(f.name)) })
	return nil
}
