package discover

import (
	"strconv"
	"strings"

	"govm/attach/endpoint"
	"govm/attach/perfdata"
)

// mapping is a writable part of a process's memory that may hold its counters.
type mapping struct {
	start, size int64
	inode       uint64
	// file is the counter file's path below /tmp; empty for anonymous memory.
	file string
}

func parseMaps(maps string) (kind Kind, mappings []mapping) {
	kind = NotJVM
	for line := range strings.Lines(maps) {
		var fields [5]string // range, rights, offset, device, inode
		for i := range fields {
			fields[i], line, _ = strings.Cut(line, " ")
		}
		path := strings.TrimSuffix(strings.TrimSpace(line), " (deleted)")
		_, counterFile, isCounterFile := strings.Cut(path, "/"+perfdata.FolderPrefix)
		switch {
		case strings.Contains(path, "/libj9vm"): // OpenJ9 has a libjvm.so too, but answers SIGQUIT with a dump file
			return NotJVM, nil
		case strings.HasSuffix(path, "/libjvm.so") && strings.Contains(fields[1], "x"):
			kind = HotSpot
		case path == "/memfd:"+endpoint.Marker:
			kind = Govmd
		case strings.HasPrefix(fields[1], "rw") && (isCounterFile || path == "" || path == "/dev/zero"):
			low, high, _ := strings.Cut(fields[0], "-")
			start, _ := strconv.ParseInt(low, 16, 64)
			end, _ := strconv.ParseInt(high, 16, 64)
			m := mapping{start: start, size: end - start}
			if isCounterFile {
				m.file = perfdata.FolderPrefix + counterFile
				m.inode, _ = strconv.ParseUint(strings.TrimSpace(fields[4]), 10, 64)
			}
			mappings = append(mappings, m)
		}
	}
	return kind, mappings
}
