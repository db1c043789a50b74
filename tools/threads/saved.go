package threads

import (
	"fmt"
	"slices"

	"govm/attach/report"
	"govm/attach/threaddump"
	pb "govm/proto/govmv1"
	"govm/tools/input"
)

// longestLine has room for Spring's JSON, which is all on one line.
const longestLine = 256 << 20

// Read takes the last complete dump of a file, or of the files in a folder or an archive.
func Read(source *input.Source) (*Snapshot, error) {
	var saved threaddump.Saved
	err := source.Each(func(text *input.Text) error {
		text.LongestLine = longestLine
		if err := saved.Scan(text.Lines()); err != nil {
			_ = text.Close() // the first error says more
			return fmt.Errorf("%s: %w", text.Name, err)
		}
		return text.Close()
	})
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(saved.Dump.GetThreads(), func(t *pb.Thread) bool { return len(t.Frames) > 0 }) {
		if saved.Dump.GetVm() != "" {
			return nil,
				fmt.Errorf("%s has a thread dump, but no Java thread with a stack in a known layout", source.Name)
		}
		return nil, source.NotA("thread dump")
	}
	series := SeriesOf(append(saved.Earlier, saved.Dump)...)
	return &Snapshot{
		File:      &source.Name,
		Truncated: !saved.Complete,
		Notes:     notesOn(&saved),
		Findings:  series.Findings(),
		Series:    series,
		dump:      saved.Dump,
	}, nil
}

// notesOn says what a saved dump cannot show.
func notesOn(saved *threaddump.Saved) []string {
	notes := []string{}
	note := func(format string, args ...any) { notes = append(notes, fmt.Sprintf(format, args...)) }
	if saved.Count > 1 {
		note("This is dump %d of the file's %d.", saved.Number, saved.Count)
	}
	if saved.LastDeadlocked > 0 && len(saved.Dump.Deadlocks) == 0 {
		note("Dump %d has a deadlock, which this one does not show.", saved.LastDeadlocked)
	}
	if !saved.Complete {
		note("The dump is truncated after %s: a fault among the others cannot show.", countOf(len(saved.Dump.Threads)))
	}
	if saved.CheckedByVM {
		return notes
	}
	waits := report.FindWaits(saved.Dump.Threads)
	ownerless := slices.DeleteFunc(slices.Clone(waits), func(wait report.Wait) bool { return wait.Owner != nil })
	if !slices.ContainsFunc(saved.Dump.Threads, showsLocks) {
		note("The dump shows no locks, so a deadlock or a convoy cannot show.")
	} else if len(ownerless) > 1 {
		note("The dump does not show who holds the locks for which %s wait, so a deadlock among them cannot show.",
			countOf(len(ownerless)))
	}
	return notes
}

func showsLocks(t *pb.Thread) bool {
	return slices.ContainsFunc(t.Frames, func(frame *pb.Frame) bool { return len(frame.Locks) > 0 })
}
