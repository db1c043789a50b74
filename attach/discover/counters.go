package discover

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sys/unix"

	"govm/attach/endpoint"
	"govm/attach/perfdata"
	pb "govm/proto/govmv1"
)

// ErrNoCounters is wrapped by the error about a process whose counters cannot be found.
var ErrNoCounters = errors.New("no counters")

// ErrNotJVM is the complaint about any other process.
var ErrNotJVM = errors.New("the process is not a HotSpot or govmd Java VM")

// source is an open file, or a process's memory, and where in it the counters are.
type source struct {
	file   *os.File
	offset int64
}

func (s source) read() (*pb.Counters, error) {
	info, err := s.file.Stat()
	if err != nil {
		return nil, err
	}
	return perfdata.Read(io.NewSectionReader(s.file, s.offset, 1<<31), info.Size())
}

// readSettled gives a VM that is starting, or adding a counter, time to finish.
func (s source) readSettled(patience time.Duration) (*pb.Counters, error) {
	began := time.Now()
	for {
		sample, err := s.read()
		waited := time.Since(began)
		starting := errors.Is(err, perfdata.ErrNotReady) && waited < patience
		changing := errors.Is(err, perfdata.ErrDamaged) && waited < 20*time.Millisecond
		if !starting && !changing {
			return sample, err
		}
		time.Sleep(2 * time.Millisecond)
	}
}

// Counters takes one sample, without waiting for a VM that is starting.
// It needs nothing of the process, which may be stopped.
func (p *Process) Counters() (*pb.Counters, error) {
	s, err := p.openCounters()
	if err != nil {
		return nil, err
	}
	defer s.file.Close()
	return s.readSettled(5 * time.Millisecond)
}

// openCounters trusts only a file that the process maps, so one left by an earlier owner of the pid does not count.
func (p *Process) openCounters() (source, error) {
	if p.Host != "" {
		return source{}, fmt.Errorf("%w: the process is on %s", ErrNoCounters, p.Host)
	}
	if err := p.CheckOwner(); err != nil {
		return source{}, err
	}
	switch p.Kind {
	case NotJVM:
		return source{}, ErrNotJVM
	case Hidden:
		return p.guessCounters()
	}
	i := slices.IndexFunc(p.mappings, func(m mapping) bool { return path.Base(m.file) == strconv.Itoa(p.OwnPID) })
	if i < 0 {
		return p.searchMemory()
	}
	m := p.mappings[i]
	if file, err := p.OpenFile(path.Join(endpoint.Tmp, m.file)); err == nil {
		var stat unix.Stat_t
		if unix.Fstat(int(file.Fd()), &stat) == nil && stat.Ino == m.inode {
			return source{file: file}, nil
		}
		_ = file.Close()
	}
	memory, err := p.openProc("mem", unix.O_RDONLY)
	if err != nil {
		return source{}, fmt.Errorf("%w: %s was removed from %s, and reading the VM's memory takes root",
			ErrNoCounters, m.file, endpoint.Tmp)
	}
	return source{memory, m.start}, nil
}

// guessCounters serves a process that hides its map, as one with file capabilities does.
// A stale file is older than the process.
func (p *Process) guessCounters() (source, error) {
	names, _ := filepath.Glob(path.Join(endpoint.Tmp, perfdata.FolderPrefix+"*", strconv.Itoa(p.OwnPID)))
	for _, name := range names {
		file, err := p.OpenFile(name)
		if err != nil {
			continue
		}
		sample, _ := source{file: file}.read()
		began := time.UnixMilli(perfdata.NewIndex(sample)["sun.rt.createVmBeginTime"].GetNumber())
		if time.Since(began) < p.Age()+time.Second {
			return source{file: file}, nil
		}
		_ = file.Close()
	}
	return source{}, fmt.Errorf("%w: %s cannot be read, and there is no hsperfdata file",
		ErrNoCounters, p.ProcPath("maps"))
}

// searchMemory looks for the anonymous page of PerfDisableSharedMem. The kernel may have merged it with
// its neighbours, so every page of the smaller mappings is a candidate.
func (p *Process) searchMemory() (source, error) {
	if p.HasOption("-XX:-UsePerfData") {
		return source{}, fmt.Errorf("%w: the VM runs with -XX:-UsePerfData", ErrNoCounters)
	}
	memory, err := p.openProc("mem", unix.O_RDONLY)
	if err != nil {
		const reason = "%w: the VM has no hsperfdata file, as with -XX:+PerfDisableSharedMem, " +
			"and reading its memory takes root"
		return source{}, fmt.Errorf(reason, ErrNoCounters)
	}
	page, budget := int64(os.Getpagesize()), 1<<16
	magic := make([]byte, len(perfdata.Magic))
	bySize := func(a, b mapping) int { return cmp.Compare(a.size, b.size) }
	for _, m := range slices.SortedFunc(slices.Values(p.mappings), bySize) {
		for s := (source{memory, m.start}); m.file == "" && s.offset < m.start+m.size && budget > 0; s.offset += page {
			budget--
			if _, err := memory.ReadAt(magic, s.offset); err != nil || string(magic) != perfdata.Magic {
				continue
			}
			if _, err := s.read(); err == nil || errors.Is(err, perfdata.ErrNotReady) {
				return s, nil
			}
		}
	}
	_ = memory.Close()
	return source{}, fmt.Errorf("%w: the VM has no hsperfdata file; see -XX:+PerfDisableSharedMem and -XX:-UsePerfData",
		ErrNoCounters)
}

// Sampler receives samples, and returns false when it has had enough.
type Sampler func(*pb.Counters) (more bool)

// WatchCounters gives a sample at once and then one in each interval, until the process ends.
func (p *Process) WatchCounters(ctx context.Context, interval time.Duration, receive Sampler) error {
	s, err := p.openCounters()
	for errors.Is(err, ErrNoCounters) && p.Age() < StartUp/2 {
		time.Sleep(10 * time.Millisecond)
		s, err = p.reopenCounters()
	}
	if err != nil {
		return err
	}
	defer func() { _ = s.file.Close() }()
	// A descriptor stays with this process even if its pid is used again.
	stat, err := p.openProc(p.statName(), unix.O_RDONLY)
	if err != nil {
		return ErrGone
	}
	defer stat.Close()
	alive := func() bool { return isAlive(stat) }
	return watch(ctx, interval, alive, receive, func() (*pb.Counters, error) {
		var file unix.Stat_t
		// govmd moves to a new file if its own is removed.
		if p.Kind == Govmd && unix.Fstat(int(s.file.Fd()), &file) == nil && file.Nlink == 0 {
			if moved, err := p.reopenCounters(); err == nil {
				_ = s.file.Close()
				s = moved
			}
		}
		return s.readSettled(StartUp)
	})
}

func (p *Process) reopenCounters() (source, error) {
	now, err := inspect(p.PID)
	if err != nil {
		return source{}, err
	}
	return now.openCounters()
}

func isAlive(stat *os.File) bool {
	var buffer [128]byte
	n, _ := stat.ReadAt(buffer[:], 0)
	for i := n - 3; i >= 0; i-- {
		if buffer[i] == ')' {
			return buffer[i+2] != 'Z' && buffer[i+2] != 'X'
		}
	}
	return false
}

// WatchFile is WatchCounters for a counter file that is named outright, such as a saved one.
func WatchFile(ctx context.Context, name string, interval time.Duration, receive Sampler) error {
	file, err := os.OpenFile(name, os.O_RDONLY|unix.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	return watch(ctx, interval, func() bool { return true }, receive, func() (*pb.Counters, error) {
		return source{file: file}.readSettled(100 * time.Millisecond)
	})
}

func watch(
	ctx context.Context, interval time.Duration, alive func() bool, receive Sampler, read func() (*pb.Counters, error),
) error {
	const lookEvery = 500 * time.Millisecond
	for next, first := time.Now(), true; ; first = false {
		sample, err := read()
		if err != nil && !first && !alive() {
			return nil
		}
		if err != nil || !receive(sample) {
			return err
		}
		next = next.Add(interval)
		if time.Until(next) < 0 {
			next = time.Now()
		}
		for waiting := true; waiting; waiting = time.Until(next) > 0 {
			select {
			case <-ctx.Done():
				return context.Cause(ctx)
			case <-time.After(min(time.Until(next), lookEvery)):
			}
			if !alive() {
				return nil
			}
		}
	}
}
