package jtop

import (
	"context"
	"sync"
	"time"

	"govm/attach"
	pb "govm/proto/govmv1"
	"govm/tools/connect"
)

// patience is how long a host or a VM may take to answer.
const patience = 10 * time.Second

// pollers read the hosts and the opened VM's threads, and send changes for the model.
type pollers struct {
	ctx      context.Context
	cancel   context.CancelFunc
	running  sync.WaitGroup
	interval time.Duration
	updates  chan func(*model)

	dumped    address
	stopDumps context.CancelFunc
}

func startPolling(ctx context.Context, m *model) (*pollers, error) {
	p := &pollers{interval: m.interval, updates: make(chan func(*model)), stopDumps: func() {}}
	p.ctx, p.cancel = context.WithCancel(ctx)
	for _, h := range m.hosts {
		source, err := connect.OpenHost(h.name)
		if err != nil {
			p.stop()
			return nil, err
		}
		p.running.Go(func() {
			defer source.Close()
			p.repeat(p.ctx, func() func(*model) {
				jvms, err := connect.List(p.ctx, source, false, patience)
				now := time.Now()
				return func(*model) { h.update(jvms, err, now) }
			})
		})
	}
	return p, nil
}

// stop waits, so that no trigger file of a handshake with HotSpot is left behind.
func (p *pollers) stop() {
	p.cancel()
	p.running.Wait()
}

// repeat rests for nine times as long as a poll took, if that is more than the interval: a VM with
// thousands of threads is then stopped for at most a tenth of the time.
func (p *pollers) repeat(ctx context.Context, poll func() func(*model)) {
	for {
		began := time.Now()
		update := poll()
		took := time.Since(began)
		select {
		case p.updates <- update:
		case <-ctx.Done():
			return
		}
		select {
		case <-time.After(max(p.interval-took, min(9*took, patience))):
		case <-ctx.Done():
			return
		}
	}
}

// follow takes thread dumps of the VM that the model shows, and of no other.
func (p *pollers) follow(m *model) {
	var wanted address
	if m.dumping() {
		wanted = m.opened
	}
	if wanted == p.dumped {
		return
	}
	p.stopDumps()
	p.dumped = wanted
	if wanted == (address{}) {
		return
	}
	ctx, cancel := context.WithCancel(p.ctx)
	p.stopDumps = cancel
	p.running.Go(func() {
		source := &threadSource{address: wanted}
		defer source.close()
		p.repeat(ctx, func() func(*model) {
			dump, err := source.dump(ctx)
			now := time.Now()
			return func(m *model) {
				if ctx.Err() == nil {
					m.threads.update(dump, err, now)
				}
			}
		})
	})
}

// threadSource keeps a VM open between dumps, and opens it anew after a failure.
type threadSource struct {
	address
	jvm connect.JVM
}

func (s *threadSource) dump(ctx context.Context) (dump *pb.ThreadDump, err error) {
	if s.jvm.Target == nil {
		if s.jvm, err = connect.Open(s.pid, s.host); err != nil {
			return nil, err
		}
	}
	ctx, waiting := attach.WithPatience(ctx, s.jvm.Process, patience)
	defer waiting.End()
	if dump, err = s.jvm.Threads(ctx, attach.ThreadOptions{}); err != nil {
		s.close()
	}
	return dump, err
}

func (s *threadSource) close() {
	if s.jvm.Target != nil {
		_ = s.jvm.Close()
	}
	s.jvm = connect.JVM{}
}
