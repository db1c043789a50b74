package output

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"golang.org/x/term"
)

// IsTerminal tells whether a person may be watching.
func IsTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// CheckWritable tells, before a long measurement, whether its result can be saved. It changes no file, and "" passes.
// The result must not replace one of the files that it is made from.
func CheckWritable(path string, sources ...string) error {
	if path == "" {
		return nil
	}
	info, _ := os.Stat(path)
	for _, source := range sources {
		if other, err := os.Stat(source); err == nil && info != nil && os.SameFile(info, other) {
			return fmt.Errorf("%s is the input: give the result another name", path)
		}
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err == nil {
		return errors.Join(file.Close(), os.Remove(path))
	}
	if errors.Is(err, fs.ErrExist) && (info == nil || info.Mode()&fs.ModeNamedPipe != 0) {
		return nil // to open and close a pipe would end its reader
	} else if errors.Is(err, fs.ErrExist) {
		if file, err = os.OpenFile(path, os.O_WRONLY, 0); err == nil {
			return file.Close()
		}
	}
	return err
}
