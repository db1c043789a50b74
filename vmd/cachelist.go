package vmd

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"text/tabwriter"
	"time"

	"govm/internal/cachedir"
)

// listCache is -Xshare:list.
func listCache(out io.Writer) error {
	folder, err := cachedir.Find()
	if err != nil {
		return fmt.Errorf("there is no cache: %w", err)
	}
	entries, err := folder.List()
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "FILE\tKB\tUSED\tCONTENT")
	var total int64
	for _, entry := range entries {
		used := entry.Used.Format(time.DateTime)
		fmt.Fprintf(table, "%s\t%d\t%s\t%s\n", entry.Name, entry.Size>>10, used, contentOf(folder, entry))
		total += entry.Size
	}
	fmt.Fprintf(table, "%s has %d of at most %d KB\n", folder, total>>10, cachedir.Limit>>10)
	return table.Flush()
}

func contentOf(folder cachedir.Dir, entry cachedir.Entry) string {
	switch entry.Kind {
	case cachedir.Code:
		table, err := folder.OpenTable(entry.Name)
		if err != nil {
			return fmt.Sprint("not usable: ", errors.Unwrap(err))
		}
		return fmt.Sprint(table.Count(), " compilations")
	case cachedir.Snapshot:
		file, err := folder.Open(entry.Name)
		if err != nil {
			return fmt.Sprint("not usable: ", errors.Unwrap(err))
		}
		file.Close()
		return "a start-up snapshot"
	case cachedir.Failure:
		return "a note that a snapshot could not be built"
	default:
		return "an unfinished file"
	}
}
