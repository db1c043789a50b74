package tools

import (
	"context"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/metadata"

	"govm/attach"
	"govm/attach/mtls"
	"govm/internal/must"
	"govm/proto/govmv1/rpc"
)

func TestTheDaemonRefusesPastItsLimits(t *testing.T) {
	s, d := start(t, java()), startDaemon(t)
	d.fails(s, "gojcmd PID@HOST help "+strings.Repeat("x", 70_000), `larger than max .* 65536`)

	t.Setenv(mtls.FolderVariable, d.client)
	conn := must.Get(grpc.NewClient(d.grpc, grpc.WithTransportCredentials(credentials.NewTLS(must.Get(mtls.Client())))))
	defer conn.Close()
	ctx, leave := context.WithCancel(metadata.AppendToOutgoingContext(t.Context(), attach.PIDKey, s.pid))
	defer leave()
	for range 512 {
		request := &rpc.WatchCountersRequest{IntervalMs: 1 << 30, Prefixes: []string{"none"}}
		must.Get(must.Get(rpc.NewDiagnosticsClient(conn).WatchCounters(ctx, request)).Recv())
	}
	d.fails(s, "gojstack PID@HOST", `gojstatd has 512 requests in progress already`)

	url := "http://" + d.metrics + "/metrics?" + strings.Repeat("x", 80_000)
	request := must.Get(http.NewRequestWithContext(ctx, http.MethodGet, url, nil))
	response := must.Get(http.DefaultClient.Do(request))
	_ = response.Body.Close()
	if response.StatusCode != http.StatusRequestHeaderFieldsTooLarge {
		t.Errorf("a long request for the metrics got %s", response.Status)
	}
	var last net.Conn
	for range 258 {
		last = must.Get(net.Dial("tcp", d.metrics))
		defer last.Close()
	}
	_, _ = io.ReadAll(last)
	d.logs(`refused a connection.*256 connections`)
}
