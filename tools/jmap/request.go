package jmap

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"govm/attach/dumpfile"
	"govm/tools/command"
)

// stdout is the file name for standard output.
const stdout = "-"

// request is the list that follows -histo or -dump.
type request struct {
	live, local bool
	// file is absolute, or stdout.
	file                string
	parallel, gzipLevel int
}

// parseRequest takes live, all and file, and those of the other keys that are named.
func parseRequest(list string, others ...string) (r request, err error) {
	for item := range strings.SplitSeq(list, ",") {
		key, value, _ := strings.Cut(item, "=")
		allowed := slices.Contains(others, key)
		switch {
		case item == "" || allowed && item == "format=b":
		case item == "live" || item == "all":
			r.live = item == "live"
		case allowed && item == "local":
			r.local = true
		case item == "file="+stdout:
			r.file = stdout
		case key == "file" && value != "":
			r.file, err = filepath.Abs(value)
		case allowed && key == "parallel":
			if r.parallel, err = strconv.Atoi(value); err != nil || r.parallel < 0 {
				err = command.Usagef("parallel takes a number of threads, not %q", value)
			}
		case allowed && key == "gz":
			if r.gzipLevel, err = strconv.Atoi(value); err != nil || dumpfile.CheckLevel(r.gzipLevel) != nil {
				err = command.Usagef("gz takes a level from 1 to 9, not %q", value)
			}
		default:
			err = command.Usagef("invalid option: '%s'", item)
		}
		if err != nil {
			return r, err
		}
	}
	return r, nil
}
