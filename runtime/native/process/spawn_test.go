package process

import (
	"errors"
	"os"
	"syscall"
	"testing"
)

func TestAFolderOfPathMayClimbOutOfALink(t *testing.T) {
	root := t.TempDir()
	err := errors.Join(
		os.MkdirAll(root+"/real/inner", 0o755),
		os.Symlink("real/inner", root+"/link"),
		os.Symlink("/bin/true", root+"/real/true"))
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", root+"/link/..")
	pid, err := (&command{args: []string{"true"}}).search(&syscall.ProcAttr{})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := syscall.Wait4(pid, nil, 0, nil); err != nil {
		t.Fatal(err)
	}
}
