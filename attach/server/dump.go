package server

import (
	"fmt"
	"io"
	"time"

	"govm/attach/dumpfile"
	"govm/attach/report"
)

// DumpToFile stores a heap dump at path and tells out about it in HotSpot's words, also when it fails.
// It never replaces a file and never leaves a partial one. A gzip level of 0 is no compression.
// It needs no Server, and calls produce on the calling goroutine, so a VM can use it for
// HeapDumpOnOutOfMemoryError with the world already stopped.
func DumpToFile(out io.Writer, path string, gzipLevel int, produce func(io.Writer) error) error {
	return dumpToFile(out, path, false, dumpfile.Compress(gzipLevel, produce))
}

func dumpToFile(out io.Writer, path string, overwrite bool, produce dumpfile.Producer) error {
	began := time.Now()
	fmt.Fprint(out, report.DumpStarted(path))
	size, err := dumpfile.Write(path, overwrite, produce)
	if err != nil {
		fmt.Fprintln(out, err)
		return err
	}
	fmt.Fprint(out, report.DumpFinished(size, time.Since(began)))
	return nil
}

func (s *service) heapDump(live bool) dumpfile.Producer {
	return func(w io.Writer) error { return s.vm.DumpHeap(w, live) }
}
