package server

import (
	"bytes"
	"io"
	"net"
	"regexp"
	"strings"
	"testing"
	"time"

	"govm/attach/admit"
	"govm/attach/fakevm"
	"govm/internal/must"
)

// exchange is a connection whose client has sent all that it will.
type exchange struct {
	net.Conn
	request io.Reader
	answer  bytes.Buffer
}

func (e *exchange) Read(b []byte) (int, error)     { return e.request.Read(b) }
func (e *exchange) Write(b []byte) (int, error)    { return e.answer.Write(b) }
func (*exchange) Close() error                     { return nil }
func (*exchange) SetDeadline(time.Time) error      { return nil }
func (*exchange) SetReadDeadline(time.Time) error  { return nil }
func (*exchange) SetWriteDeadline(time.Time) error { return nil }

func FuzzAttachRequests(f *testing.F) {
	for _, request := range []string{
		"1|threaddump|-e -l|||", "1|datadump||||", "1|inspectheap|-all|||",
		"1|dumpheap||-live|1|", "1|properties||||", "1|agentProperties||||",
		"1|printflag|MaxHeapSize|||", "1|setflag|MinHeapFreeRatio|7||", "1|load|x|||",
		"2|9|getversion|", "1|jcmd|help Thread.print\nVM.uptime -date|||",
	} {
		f.Add(strings.ReplaceAll(request, "|", "\x00"))
	}
	for _, c := range commands() {
		f.Add("1\x00jcmd\x00" + c.Name + "\x00\x00\x00")
	}
	vm := must.Get(fakevm.New())
	gate := admit.New(admit.Limits{Calls: 1, PerSecond: 1 << 30})
	s, status := &service{vm: vm, counters: vm.Counters, gate: gate}, regexp.MustCompile(`^(-?\d+\n|$)`)
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, request string) {
		// A request may name a file to write, which must stay in this folder.
		t.Chdir(folder)
		conn := &exchange{request: strings.NewReader(strings.ReplaceAll(request, "/", "_"))}
		s.serveAttach(conn)
		if !status.Match(conn.answer.Bytes()) {
			t.Errorf("the answer is %q", &conn.answer)
		}
	})
}
