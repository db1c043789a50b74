package admit

import (
	"fmt"
	"io"
	"net"
	"testing"
	"testing/synctest"
	"time"

	"govm/internal/must"
)

func TestTheRateAllowsASecondsCallsAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate, served := New(Limits{Server: "it", Calls: 1, PerSecond: 100}), 0
		for _, step := range []struct {
			pause time.Duration
			total int
		}{{0, 100}, {time.Second / 10, 110}, {time.Hour, 210}} {
			time.Sleep(step.pause)
			var err error
			for err == nil {
				err = gate.Call(func() { served++ })
			}
			if served != step.total || err.Error() != "it gets more than 100 requests a second, which is its limit" {
				t.Errorf("%d calls, then %v; want %d", served, err, step.total)
			}
		}
	})
}

func TestAListenerClosesWhatIsPastTheLimit(t *testing.T) {
	refusals := make(chan error, 1)
	listener := must.Get(net.Listen("tcp", "127.0.0.1:0"))
	l := New(Limits{Server: "it", Connections: 1}).Listener(listener, func(err error) { refusals <- err })
	defer l.Close()
	dial := func() net.Conn {
		conn := must.Get(net.Dial("tcp", l.Addr().String()))
		t.Cleanup(func() { _ = conn.Close() })
		return conn
	}
	dial()
	first, next := must.Get(l.Accept()), make(chan net.Conn)
	go func() { next <- must.Get(l.Accept()) }()
	must.Get(io.ReadAll(dial()))
	if got := fmt.Sprint(<-refusals); got != "it has 1 connections already, which is its limit" {
		t.Error(got)
	}
	must.Succeed(first.Close())
	dial()
	must.Succeed((<-next).Close())
}
