package jmap

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime"
	"time"

	"govm/attach/dumpfile"
	pb "govm/proto/govmv1"
	"govm/tools/command"
	"govm/tools/connect"
	"govm/tools/dumps"
	"govm/tools/leaks"
	"govm/tools/output"
)

func analyze(call *command.Call, w *output.Writer) error {
	if call.NArg() != 1 && call.NArg() != 2 {
		return command.Usagef("give a pid or a heap dump, and before it an earlier dump or histogram if there is one")
	}
	pagePath := call.String("o")
	if err := checkPage(pagePath, call.Args().Slice()); err != nil {
		return err
	}
	var evidence leaks.Evidence
	if call.NArg() == 2 {
		var err error
		if evidence, err = earlierEvidence(call, call.Args().First()); err != nil {
			return err
		}
	}
	report, err := analyzeSource(call, call.Args().Get(call.NArg()-1), evidence)
	if err != nil {
		return err
	}
	if report.Incomplete != nil && (w.Format == output.CSV || w.Format == output.Tabular) {
		call.Warn("%s", report.Caveat())
	}
	if pagePath != "" {
		err = dumpfile.SaveBytes(pagePath, dumpfile.Private, report.Page().Bytes()) // it quotes the heap's strings
	}
	return cmp.Or(err, report.Write(w))
}

// checkPage fails before the work is done, and keeps a slip of the arguments from costing a dump.
func checkPage(path string, sources []string) error {
	if isDumpFile(path) {
		return fmt.Errorf("-o would replace the heap dump %s", path)
	}
	return output.CheckWritable(path, sources...)
}

func analyzeSource(call *command.Call, word string, evidence leaks.Evidence) (*leaks.Report, error) {
	meter := newProgress(call.Stderr)
	defer meter.clear()
	s, err := openDump(call, word, meter)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	heap, err := s.Heap(meter.bar)
	if err != nil {
		return nil, err
	}
	if evidence.Histograms != nil {
		evidence.Histograms = append(evidence.Histograms, heap.LiveHistogram())
	}
	report, err := leaks.Analyze(heap, evidence, meter.bar)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.Name(), err)
	}
	report.Source = s.Name()
	return report, nil
}

// earlierEvidence reads a histogram, or analyses a dump.
func earlierEvidence(call *command.Call, word string) (evidence leaks.Evidence, err error) {
	if connect.IsPID(word) || word == "-" || isDumpFile(word) {
		evidence.Earlier, err = analyzeSource(call, word, leaks.Evidence{Baseline: true})
		return evidence, err
	}
	side, err := readSide(call, word)
	if err == nil && side.Partial {
		err = fmt.Errorf("%s is only a part of a histogram, so it cannot show what grew", word)
	}
	return leaks.Evidence{Histograms: []*pb.Histogram{side.Histogram}}, err
}

// isDumpFile takes nothing from a pipe.
func isDumpFile(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	s, err := dumps.Open(path)
	if err != nil {
		return false
	}
	defer s.Close()
	return s.IsDump()
}

// openDump opens a file, or dumps a pid.
func openDump(call *command.Call, word string, meter *progress) (s *dumps.Source, err error) {
	if connect.IsPID(word) {
		take := func(ctx context.Context, jvm connect.JVM) (err error) {
			defer meter.clear()
			s, err = dumps.Take(ctx, jvm, meter.show)
			return err
		}
		err = connect.Each(call, word, connect.Job{Timeout: time.Hour, Run: take})
		runtime.SetDefaultGOMAXPROCS()
		return s, err
	}
	if s, err = dumps.Open(word); err != nil {
		return nil, err
	}
	if _, err := s.Plain(meter.show); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}
