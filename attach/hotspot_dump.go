package attach

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"govm/attach/dumpfile"
	"govm/attach/endpoint"
	"govm/attach/report"
	"govm/internal/limits"
)

// DumpHeap has HotSpot write under a draft's name, because it leaves whatever it could not finish.
func (h *hotspot) DumpHeap(ctx context.Context, name string, options DumpOptions) (size int64, err error) {
	err = h.withDraft(ctx, name, options, false, func(folder *os.File, draft *dumpfile.Draft, dump *os.File) error {
		level := levelStillNeeded(dump, options)
		if level == 0 {
			if size, err = dump.Seek(0, io.SeekEnd); err != nil {
				return err
			}
			return h.AsOwner(draft.Commit)
		}
		return h.AsOwner(func() error {
			zipped, err := dumpfile.NewDraft(folder, name, false)
			if err == nil {
				size, err = zipped.Write(dumpfile.Compress(level, dumpfile.Copy(interruptible{ctx, dump})))
			}
			return err
		})
	})
	if _, ok := errors.AsType[*dumpfile.CreateError](err); ok {
		return 0, Refusal(err.Error())
	}
	return size, err
}

// StreamHeap goes through a file: HotSpot would stay stopped for as long as a pipe is not read.
func (h *hotspot) StreamHeap(ctx context.Context, w io.Writer, options DumpOptions) error {
	var best string
	var most uint64
	for _, folder := range []string{"/var/tmp", endpoint.Tmp} {
		if free, onDisk := h.freeSpace(folder); free > 0 && (best == "" || onDisk && free > most) {
			best, most = folder, 0
			if onDisk {
				most = free
			}
		}
	}
	if best == "" {
		return errors.New("the VM can write to neither /tmp nor /var/tmp")
	}
	if err := CheckFreeSpace(h.Process, most, options); err != nil && most > 0 {
		return fmt.Errorf("the dump has to pass through the VM's %s: %w", best, err)
	}
	name := path.Join(best, fmt.Sprintf("dump-%d", time.Now().UnixNano()))
	return h.withDraft(ctx, name, options, true, func(_ *os.File, _ *dumpfile.Draft, dump *os.File) error {
		return dumpfile.Compress(levelStillNeeded(dump, options), dumpfile.Copy(interruptible{ctx, dump}))(w)
	})
}

// freeSpace is the free space in one of the VM's folders, or 0 if it cannot write there.
func (h *hotspot) freeSpace(name string) (free uint64, onDisk bool) {
	folder, err := h.OpenFolder(name)
	if err != nil {
		return 0, false
	}
	defer folder.Close()
	var fs unix.Statfs_t
	writable := func() error { return unix.Faccessat(int(folder.Fd()), ".", unix.W_OK, unix.AT_EACCESS) }
	if h.AsOwner(writable) != nil || unix.Fstatfs(int(folder.Fd()), &fs) != nil {
		return 0, false
	}
	free, _ = limits.FreeSpace(&fs)
	return free, fs.Type != unix.TMPFS_MAGIC
}

// withDraft hands a complete dump to use, and removes what is under the draft's name afterwards.
// A temporary dump loses that name as soon as the VM has opened it, so that a tool that is killed leaves nothing.
func (h *hotspot) withDraft(
	ctx context.Context, name string, options DumpOptions, temporary bool,
	use func(*os.File, *dumpfile.Draft, *os.File) error,
) error {
	folder, err := h.OpenFolder(path.Dir(name))
	if err != nil {
		return &dumpfile.CreateError{Path: name, Err: err}
	}
	defer folder.Close()
	draft, err := dumpfile.NewDraft(folder, name, false)
	if err != nil {
		return err
	}
	defer h.discard(draft)
	draftPath := path.Join(path.Dir(name), draft.Name)

	finish := watchGrowth(options, func() (*os.File, error) {
		dump, err := h.OpenFile(draftPath)
		if err == nil && temporary {
			h.discard(draft)
		}
		return dump, err
	})
	answer, err := h.ask(ctx, "dumpheap", draftPath, liveOrAll(options.Live), positive(options.GzipLevel))
	dump, openErr := finish()
	if openErr == nil {
		defer dump.Close()
	}
	if err != nil {
		return err
	}
	if !strings.Contains(answer, report.DumpCreated) {
		reason := strings.TrimPrefix(answer, report.DumpStarted(draftPath))
		return Refusal(strings.TrimSpace(strings.ReplaceAll(reason, draftPath, name)))
	}
	if openErr != nil {
		return openErr
	}
	return use(folder, draft, dump)
}

func (h *hotspot) discard(draft *dumpfile.Draft) {
	_ = h.AsOwner(func() error {
		draft.Discard()
		return nil
	})
}

// incompleteDump names the file of a GC.heap_dump whose output says that it broke off.
func incompleteDump(command, output string) (name string, found bool) {
	before, after, _ := strings.Cut(report.DumpStarted("\x00"), "\x00")
	if rest, started := strings.CutPrefix(output, before); started {
		name, rest, _ = strings.Cut(rest, after)
		return name, strings.HasPrefix(rest, "Dump file is incomplete")
	}
	// HotSpot 8 gives only the reason. It creates the file exclusively, so with these the file is its own.
	words := slices.DeleteFunc(strings.Fields(command), func(word string) bool { return word[0] == '-' })
	isReason := func(err error) bool { return output == dumpfile.Reason(err)+"\n" }
	brokeOff := slices.ContainsFunc([]error{unix.ENOSPC, unix.EDQUOT, unix.EFBIG}, isReason)
	if !brokeOff || len(words) != 2 || words[0] != "GC.heap_dump" || strings.ContainsAny(words[1], `"'=`) {
		return "", false
	}
	return words[1], true
}

// removeIncompleteDump cleans up after a GC.heap_dump that was passed through.
func (h *hotspot) removeIncompleteDump(command, output string) {
	name, found := incompleteDump(command, output)
	if !found {
		return
	}
	if !path.IsAbs(name) {
		working, err := os.Readlink(h.ProcPath("cwd"))
		if err != nil {
			return
		}
		name = working + "/" + name
	}
	parent, base := path.Split(name)
	if folder, err := h.OpenFolder(parent); err == nil {
		_ = h.AsOwner(func() error { return unix.Unlinkat(int(folder.Fd()), base, 0) })
		_ = folder.Close()
	}
}

// watchGrowth opens a file as soon as the VM has made it, and reports its size until finish is called.
func watchGrowth(options DumpOptions, open func() (*os.File, error)) (finish func() (*os.File, error)) {
	const lookEvery, reportEvery = 5 * time.Millisecond, 200 * time.Millisecond
	var file *os.File
	done := make(chan struct{})
	go func() {
		for pause := lookEvery; ; {
			select {
			case <-done:
				return
			case <-time.After(pause):
			}
			if file == nil {
				file, _ = open()
				pause = min(pause+lookEvery, reportEvery)
			} else if info, err := file.Stat(); err == nil {
				options.report(info.Size())
				pause = reportEvery
			}
		}
	}()
	return func() (*os.File, error) {
		done <- struct{}{}
		if file != nil {
			return file, nil
		}
		return open()
	}
}

// levelStillNeeded is 0 unless the VM ignored the gzip level, as HotSpot 8 does.
func levelStillNeeded(dump *os.File, options DumpOptions) int {
	var magic [2]byte
	_, _ = dump.ReadAt(magic[:], 0)
	if magic == [2]byte{0x1f, 0x8b} {
		return 0
	}
	return options.GzipLevel
}

type interruptible struct {
	ctx context.Context
	io.Reader
}

func (r interruptible) Read(buffer []byte) (int, error) {
	if err := context.Cause(r.ctx); err != nil {
		return 0, err
	}
	return r.Reader.Read(buffer)
}
