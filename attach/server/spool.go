package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"govm/attach/dumpfile"
)

// meter counts what a VM writes, and fails its next write once the client is gone.
type meter struct {
	ctx  context.Context
	to   io.Writer
	size atomic.Int64
	grew chan struct{}
}

func newMeter(ctx context.Context) *meter { return &meter{ctx: ctx, grew: make(chan struct{}, 1)} }

func (m *meter) measure(produce dumpfile.Producer) dumpfile.Producer {
	return func(w io.Writer) error {
		m.to = w
		return dumpfile.Buffer(m, produce)
	}
}

func (m *meter) Write(data []byte) (int, error) {
	if err := m.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := m.to.Write(data)
	m.size.Add(int64(n))
	select {
	case m.grew <- struct{}{}:
	default:
	}
	return n, err
}

// spooled runs produce into a file without a name, and consume on a reader that follows it. The VM thus
// writes at the disk's speed whatever the client does. What has been read is given back to the file
// system, so the file holds only as much as the client lags behind.
func spooled(ctx context.Context, produce dumpfile.Producer, consume func(io.Reader) error) error {
	file, err := createSpool()
	if err != nil {
		return err
	}
	defer file.Close()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s := &spool{file: file, meter: newMeter(ctx), done: make(chan struct{})}
	go func() {
		defer close(s.done)
		s.err = s.meter.measure(produce)(file)
		if s.err != nil && ctx.Err() == nil {
			s.err = fmt.Errorf("the dump has to pass through the VM's %s: %s",
				filepath.Dir(file.Name()), dumpfile.Reason(s.err))
		}
	}()
	err = consume(s)
	cancel()
	<-s.done
	return err
}

// createSpool prefers a disk: on tmpfs the part that a client has not read would be in memory.
func createSpool() (*os.File, error) {
	var onDisk, inMemory []string
	for _, folder := range []string{os.TempDir(), "/var/tmp", "."} {
		var fs unix.Statfs_t
		if unix.Statfs(folder, &fs) == nil && fs.Type != unix.TMPFS_MAGIC {
			onDisk = append(onDisk, folder)
		} else {
			inMemory = append(inMemory, folder)
		}
	}
	var failures error
	for _, folder := range append(onDisk, inMemory...) {
		file, err := os.CreateTemp(folder, ".govm-dump-")
		if err == nil {
			return file, os.Remove(file.Name())
		}
		failures = errors.Join(failures, err)
	}
	return nil, fmt.Errorf("no folder can hold the dump on its way: %w", failures)
}

type spool struct {
	file        *os.File
	meter       *meter
	read, freed int64
	done        chan struct{}
	err         error // the producer's, once done is closed
}

func (s *spool) Read(buffer []byte) (int, error) {
	for s.read == s.meter.size.Load() {
		select {
		case <-s.meter.grew:
		case <-s.done:
			if s.err != nil {
				return 0, s.err
			} else if s.read == s.meter.size.Load() {
				return 0, io.EOF
			}
		}
	}
	n, err := s.file.ReadAt(buffer[:min(int64(len(buffer)), s.meter.size.Load()-s.read)], s.read)
	s.read += int64(n)
	const step = 16 << 20
	if s.read-s.freed >= step {
		_ = unix.Fallocate(int(s.file.Fd()), unix.FALLOC_FL_PUNCH_HOLE|unix.FALLOC_FL_KEEP_SIZE, s.freed, step)
		s.freed += step
	}
	return n, err
}
