package server

import (
	"context"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"govm/attach/endpoint"
	"govm/internal/must"
	"govm/proto/govmv1/rpc"
)

// refuses checks the answers of both protocols.
func (r *rig) refuses(t *testing.T, flag, grpcReason, attachReason string) {
	t.Helper()
	_, err := r.GetFlags(t.Context(), &rpc.GetFlagsRequest{Names: []string{flag}})
	if status.Code(err) != codes.ResourceExhausted || !strings.Contains(err.Error(), grpcReason) {
		t.Errorf("gRPC gave %.200v, want %s", err, grpcReason)
	}
	got := r.attach("1|printflag|" + flag + "|||")
	if !strings.HasPrefix(got, "-1\n") || !strings.Contains(got, attachReason) {
		t.Errorf("the attach socket gave %.200q, want %s", got, attachReason)
	}
}

func (r *rig) serves() bool { return strings.HasPrefix(r.attach("1|jcmd|VM.version|||"), "0\n") }

func TestLargeRequestsAreRefused(t *testing.T) {
	r := start(t, 0)
	r.refuses(t, strings.Repeat("x", 70_000), "vs. 65536", "longer than 65536 bytes")
	got := r.attach("1|jcmd|" + strings.Repeat("VM.uptime\n", 101) + "|||")
	if !strings.Contains(got, "at most 100 lines") {
		t.Errorf("101 commands gave %.200q", got)
	}
	if got := r.attach("1|jcmd|" + strings.Repeat("VM.uptime\n", 100) + "|||"); strings.Count(got, " s\n") != 100 {
		t.Errorf("100 commands gave %.200q", got)
	}
}

func TestTooManyCallsAreRefused(t *testing.T) {
	r := start(t, 0)
	ctx, leave := context.WithCancel(t.Context())
	for range 128 {
		request := &rpc.WatchCountersRequest{IntervalMs: uint32(time.Hour.Milliseconds())}
		must.Get(must.Get(r.WatchCounters(ctx, request)).Recv())
	}
	r.refuses(t, "MaxHeapSize", "128 requests in progress", "128 requests in progress")
	leave()
	eventually(t, "the VM serves again", r.serves)
}

func TestTooManyConnectionsAreRefused(t *testing.T) {
	r := start(t, 0)
	var conns []net.Conn
	for range 257 {
		conns = append(conns, must.Get(net.Dial("unix", filepath.Join(r.tmp, endpoint.AttachSocket(os.Getpid())))))
	}
	got := string(must.Get(io.ReadAll(conns[256])))
	if got != "-1\nthe VM has 256 connections already, which is its limit\n" {
		t.Errorf("the last got %q", got)
	}
	for _, conn := range conns {
		must.Succeed(conn.Close())
	}
	eventually(t, "the VM serves again", r.serves)
}
