package doctor

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"govm/attach/dumpfile"
)

// writeFile gives a file its name only once it is whole, so that a full disk or a kill leaves an earlier one as it
// was. The mode is 0600, since a report may quote the heap.
func writeFile(path string, produce dumpfile.Producer) error {
	if target, err := filepath.EvalSymlinks(path); err == nil && !strings.HasPrefix(path, "/dev/") {
		path = target
	}
	_, err := dumpfile.Write(path, true, produce)
	if !errors.Is(err, fs.ErrExist) && !errors.Is(err, fs.ErrPermission) {
		return err
	}
	// A pipe or a device cannot be replaced, and neither can a file in a folder of another user's.
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	if err := cmp.Or(dumpfile.Buffer(file, produce), file.Close()); err != nil {
		return fmt.Errorf("%s is incomplete: %s", path, dumpfile.Reason(err))
	}
	return nil
}
