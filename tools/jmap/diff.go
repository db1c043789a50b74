package jmap

import (
	"context"
	"fmt"
	"time"

	"govm/attach"
	"govm/attach/report"
	"govm/tools/command"
	"govm/tools/connect"
	"govm/tools/dumps"
	"govm/tools/growth"
	"govm/tools/objects"
	"govm/tools/output"
)

func diff(call *command.Call, w *output.Writer) error {
	if call.NArg() != 2 {
		return command.Usagef("give two histograms, heap dumps or pids")
	}
	var sides [2]growth.Side
	for i, word := range call.Args().Slice() {
		side, err := readSide(call, word)
		if err != nil {
			return err
		}
		sides[i] = side
		if side.Caveat != "" {
			call.Warn("%s %s", word, side.Caveat)
		}
	}
	return growth.Compare(sides[0], sides[1]).Write(w)
}

func readSide(call *command.Call, word string) (side growth.Side, err error) {
	side.Source = word
	if connect.IsPID(word) {
		take := func(ctx context.Context, jvm connect.JVM) (err error) {
			side.Histogram, err = jvm.Histogram(ctx, attach.HistogramOptions{Live: true})
			return err
		}
		err := connect.Each(call, word, connect.Job{Timeout: 5 * time.Minute, Run: take})
		return side, err
	}
	s, err := dumps.Open(word)
	if err != nil {
		return side, err
	}
	defer s.Close()
	if !s.IsDump() {
		text := s.Text()
		histogram, complete := report.ScanHistogram(text.Lines())
		if err := text.Close(); err != nil {
			return side, err
		} else if len(histogram.Rows) == 0 {
			return side, text.NotA("histogram or heap dump")
		}
		side.Histogram, side.Partial = histogram, !complete
		if side.Partial {
			side.Caveat = "is only a part of a histogram: the classes that it lacks are left out"
		}
		return side, nil
	}
	meter := newProgress(call.Stderr)
	defer meter.clear()
	if _, err := s.Plain(meter.show); err != nil {
		return side, err
	}
	dump, err := s.Dump(meter.bar)
	if err != nil {
		return side, err
	}
	if dump.Flaw != "" {
		side.Caveat = fmt.Sprintf("is incomplete, so its counts are too low: %s", dump.Flaw)
	}
	side.Histogram, err = dump.Histogram(objects.Progress(meter.bar).Part("counting", objects.ReadShare, 1))
	return side, err
}
