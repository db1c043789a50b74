package vmd

import (
	"errors"
	"fmt"
	"math/bits"
	"os"
	"path"
	"strings"
	"sync"
	"time"

	"govm/runtime/class"
	"govm/runtime/event"
	"govm/runtime/jit"
	"govm/vmd/counters"
	"govm/vmd/flags"
)

// compilationLog passes the compiler's events on to the counters, -XX:+PrintCompilation and the perf map.
type compilationLog struct {
	flags    *flags.Compilation
	counters *counters.Compiler
	start    time.Time
	perfMap  *os.File
	// perfMapWarning is given once.
	perfMapWarning sync.Once
	wasFull        bool
}

func (d *daemon) compilation(start time.Time) (options jit.Options, err error) {
	f := &d.flags.Compilation
	log := &compilationLog{flags: f, counters: &d.counters.Compiler, start: start}
	if f.WritePerfMap {
		// The name is perf's. It is in a shared folder, so a file that is there already is not trusted.
		name := fmt.Sprintf("/tmp/perf-%d.map", os.Getpid())
		_ = os.Remove(name)
		if log.perfMap, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600); err != nil {
			return options, fmt.Errorf("WritePerfMap: %w", err)
		}
	}
	options = jit.Options{
		Enabled: f.Compiles(), Eager: !f.UseInterpreter, Background: f.BackgroundCompilation && f.UseInterpreter,
		Threshold: f.CompileThreshold, CacheSize: int(f.ReservedCodeCacheSize), Inline: f.Inline,
		EscapeAnalysis: f.DoEscapeAnalysis, Verify: f.VerifyCompiler,
		VectorLevel: f.UseAVX, MaxVectorSize: 1 << bits.Len(uint(f.MaxVectorSize)) / 2, VectorizeLoops: f.UseSuperWord,
		Evict: f.UseCodeCacheFlushing, Dump: console.output,
	}
	// Ticks come by the clock, so a repeatable run does without them. Only quick code is saved.
	if f.TieredStopAtLevel >= flags.OptimizingLevel && !d.flags.FillSharedSpaces {
		options.Thorough = !f.TieredCompilation || !f.BackgroundCompilation && f.UseInterpreter
		options.Promote = options.Background && !options.Thorough
	}
	options.Store = d.newStore(&options)
	d.events.Compilation.Subscribe(log.record)
	d.events.CompilerDisabled.Subscribe(func(err error) {
		warn("UseCompiler", err.Error()+"; the program is interpreted")
	})
	return options, applyCommands(&options, f.CompileCommand)
}

// applyCommands reads -XX:CompileCommand: lines such as "exclude,java.lang.String::index*".
func applyCommands(options *jit.Options, commands string) error {
	choices := map[string]*func(*class.Method) bool{
		"exclude":    &options.Excluded,
		"dontinline": &options.NotInlined,
		"print":      &options.Dumped,
	}
	for command := range strings.Lines(commands) {
		words := strings.FieldsFunc(command, func(r rune) bool { return strings.ContainsRune(", \n", r) })
		if len(words) == 1 && words[0] == "quiet" {
			continue
		}
		if len(words) < 2 || len(words) > 3 {
			return fmt.Errorf("CompileCommand: want COMMAND,CLASS::METHOD, not %q", strings.TrimSpace(command))
		}
		choice := choices[words[0]]
		if choice == nil {
			warn("CompileCommand="+words[0], "ignored: govmd knows exclude, dontinline and print")
			continue
		}
		pattern := strings.NewReplacer("::", ".", "/", ".").Replace(strings.Join(words[1:], "."))
		if _, err := path.Match(pattern, ""); err != nil {
			return fmt.Errorf("CompileCommand: %q: %w", pattern, err)
		}
		earlier := *choice
		*choice = func(m *class.Method) bool {
			matches, _ := path.Match(pattern, strings.ReplaceAll(m.Class.Name, "/", ".")+"."+m.Name)
			return matches || earlier != nil && earlier(m)
		}
	}
	return nil
}

func (l *compilationLog) record(e event.Compilation) {
	if errors.Is(e.Err, jit.ErrCacheFull) && !l.wasFull {
		l.wasFull = true
		warn("ReservedCodeCacheSize", "the code cache is full; some hot methods are interpreted")
	}
	size := len(e.Method.Body.Load().Bytecode.Bytes)
	compilation := counters.Compilation{
		Method:   e.Method.Class.Name + " " + e.Method.Name,
		Size:     size,
		CodeSize: e.Size,
		OnStack:  e.LoopBCI >= 0,
		Time:     e.Time,
	}
	var outcome string
	switch e.Outcome {
	case event.Compiled:
		if e.Restored {
			outcome = "   from the cache"
		} else {
			l.counters.Compiled(compilation)
		}
	case event.Failed:
		l.counters.Failed(compilation)
		outcome = "   COMPILE SKIPPED: " + e.Err.Error()
	case event.Retired:
		l.counters.Invalidated(compilation)
		outcome = "   made not entrant"
	}
	name, mark := e.Method.Class.String()+"::"+e.Method.Name, " "
	if compilation.OnStack {
		name, mark = fmt.Sprintf("%s @ %d", name, e.LoopBCI), "%"
	}
	if l.flags.PrintCompilation {
		level := 1
		if e.Thorough {
			level = flags.OptimizingLevel
		}
		fmt.Fprintf(console.output, "%7d %4d %s     %d       %s (%d bytes)%s\n",
			time.Since(l.start).Milliseconds(), e.ID, mark, level, name, size, outcome)
	}
	if l.perfMap != nil && e.Outcome == event.Compiled {
		_, err := fmt.Fprintf(l.perfMap, "%x %x %s\n", e.Address, e.Size, strings.ReplaceAll(name, "\n", " "))
		if err != nil {
			l.perfMapWarning.Do(func() { warn("WritePerfMap", err.Error()+"; perf will lack some names") })
		}
	}
}
