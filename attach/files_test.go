package attach

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"govm/attach/discover"
	"govm/internal/must"
)

func TestAScratchFolderIsPrivateAndDoesNotStay(t *testing.T) {
	self := &discover.Process{PID: os.Getpid(), UID: os.Geteuid(), GID: os.Getegid()}
	abandoned := must.Get(newScratch(self, -2*time.Hour))
	defer abandoned.close()
	_ = abandoned.write(threadsFile, []byte("{}")) // another tool may have removed the folder already
	folder := must.Get(newScratch(self, 0))
	if mode := must.Get(os.Stat(folder.path(""))).Mode().Perm(); mode != 0o700 {
		t.Errorf("the mode is %v", mode)
	}
	folder.close()
	for _, gone := range []*scratch{abandoned, folder} {
		if os.WriteFile(gone.path(threadsFile), nil, 0o600) == nil {
			t.Errorf("a late VM could write to %s", gone.name)
		}
	}
}

func TestADumpIsOpenedWhileTheVMWritesIt(t *testing.T) {
	path := filepath.Join(t.TempDir(), "draft")
	sizes := make(chan int64, 100)
	finish := watchGrowth(DumpOptions{Progress: func(size int64) { sizes <- size }}, func() (*os.File, error) {
		file, err := os.Open(path)
		if err == nil {
			err = os.Remove(path)
		}
		return file, err
	})
	must.Succeed(os.WriteFile(path, []byte("dump"), 0o600))
	for <-sizes != int64(len("dump")) {
	}
	must.Succeed(must.Get(finish()).Close())
	if _, err := os.Stat(path); err == nil {
		t.Error("the draft still has its name")
	}
}
