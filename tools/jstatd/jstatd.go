// Package jstatd serves the JVMs of a host: to the tools over gRPC, and to Prometheus.
package jstatd

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"golang.org/x/time/rate"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/keepalive"

	"govm/attach"
	"govm/attach/admit"
	"govm/attach/mtls"
	"govm/attach/server"
	"govm/proto/govmv1/rpc"
	"govm/tools/command"
)

const (
	loopback    = "127.0.0.1"
	grpcPort    = "7190"
	metricsPort = "7191"
	off         = "off"
)

// Tool is gojstatd.
func Tool() *command.Tool {
	return &command.Tool{
		Name:    "gojstatd",
		Purpose: "serve a host's Java VMs to remote tools and Prometheus",
		Summary: "Serves the Java VMs of this host to the other tools, as PID@HOST:PORT, and to Prometheus.\n" +
			"ADDRESS is HOST:PORT, or a port on loopback.",
		Synopsis: []string{"[-tls FOLDER [-listen ADDRESS] [-allow LIST]] [-metrics ADDRESS|off] [-metrics-tls]"},
		Options: []command.Option{
			{
				Name: "tls", Value: " FOLDER",
				Help: "Serve gRPC with the tls.crt and tls.key there, to the clients that its ca.crt signed",
			},
			{
				Name: "listen", Value: " ADDRESS",
				Help: "Where to serve gRPC (default: " + loopback + ":" + grpcPort + ")",
			},
			{
				Name: "allow", Value: " LIST",
				Help: "What clients may do besides reading. LIST has, separated by commas:" + rightsHelp(),
			},
			{
				Name: "metrics", Value: " ADDRESS",
				Help: "Where to serve /metrics, or off (default: " + loopback + ":" + metricsPort + ")",
			},
			{Name: "metrics-tls", Help: "Ask for mutual TLS there too, and serve profiles at /debug/pprof"},
		},
		Examples: []command.Example{
			{Line: "-metrics 9100", Does: "Only metrics, on loopback"},
			{Line: "-tls /etc/gojstatd -listen 0.0.0.0:7190", Does: "Also the tools, from any host, read-only"},
			{Line: "-tls /etc/gojstatd -allow dumps,gc", Does: "With heap dumps and live histograms"},
		},
		Run: run,
	}
}

func checkOptions(call *command.Call) error {
	if call.NArg() > 0 {
		return command.Usagef("unexpected argument %q", call.Args().First())
	}
	if call.String("tls") != "" {
		return nil
	}
	for _, name := range []string{"tls", "listen", "allow", "metrics-tls"} {
		if call.IsSet(name) {
			return command.Usagef("-%s needs -tls FOLDER: gRPC is never served without mutual TLS", name)
		}
	}
	if call.String("metrics") == off {
		return command.Usagef("there is nothing to serve without -tls and with -metrics off")
	}
	return nil
}

func run(call *command.Call) error {
	allowed, err := parseRights(call.String("allow"))
	if err = cmp.Or(err, checkOptions(call)); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(call.Context.Context, os.Interrupt, syscall.SIGTERM)
	defer stop()
	log := slog.New(slog.NewTextHandler(call.Stderr, nil))
	failed := make(chan error, 2)
	seldom := rate.Sometimes{Interval: time.Second}
	refused := func(err error) { seldom.Do(func() { log.Warn("refused a connection", "error", err) }) }

	var certificates *tls.Config
	if folder := call.String("tls"); folder == "" {
		log.Info("gRPC is off: it needs -tls")
	} else {
		if certificates, err = mtls.Server(folder); err != nil {
			return err
		}
		listener, err := listen("listen", cmp.Or(call.String("listen"), grpcPort))
		if err != nil {
			return err
		}
		limits := admit.New(admit.Limits{Server: "gojstatd", Connections: 1024, Calls: 512, PerSecond: 2000})
		listener = limits.Listener(listener, refused)
		s := newGRPC(certificates, limits, &gate{allowed, log})
		defer s.Stop()
		log.Info("serving gRPC", "address", listener.Addr().String(), "allow", cmp.Or(allowed.String(), "read-only"))
		go func() { failed <- s.Serve(listener) }()
	}

	if address := cmp.Or(call.String("metrics"), metricsPort); address != off {
		listener, err := listen("metrics", address)
		if err != nil {
			return err
		}
		limits := admit.New(admit.Limits{Server: "gojstatd", Connections: 256, Calls: 8, PerSecond: 100})
		listener = limits.Listener(listener, refused)
		if call.Bool("metrics-tls") {
			listener = tls.NewListener(listener, certificates)
		}
		errorLog := slog.NewLogLogger(log.Handler(), slog.LevelWarn)
		s := &http.Server{
			Handler:  withProfiles(metricsHandler(attach.Local{}, limits, errorLog)),
			ErrorLog: errorLog, MaxHeaderBytes: admit.MaxRequest,
			ReadTimeout: 10 * time.Second, WriteTimeout: time.Minute, IdleTimeout: 5 * time.Minute,
		}
		defer s.Close()
		log.Info("serving metrics", "address", listener.Addr().String(), "tls", call.Bool("metrics-tls"))
		go func() { failed <- s.Serve(listener) }()
	}

	select {
	case <-ctx.Done():
		log.Info("stopping", "cause", context.Cause(ctx))
		return nil
	case err := <-failed:
		return err
	}
}

// listen takes a missing host for loopback, where Go would take it for every interface.
func listen(option, address string) (net.Listener, error) {
	if !strings.Contains(address, ":") {
		address = ":" + address
	}
	host, port, err := net.SplitHostPort(address)
	if err != nil || port == "" || strings.Trim(port, "0123456789") != "" {
		return nil, command.Usagef("-%s takes HOST:PORT or a port, not %q", option, strings.TrimPrefix(address, ":"))
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(cmp.Or(host, loopback), port))
	if err != nil {
		return nil, fmt.Errorf("-%s: %w", option, err)
	}
	return listener, nil
}

func newGRPC(certificates *tls.Config, limits *admit.Gate, g *gate) *grpc.Server {
	s := server.NewGRPC(limits, grpc.Creds(loggedHandshakes{credentials.NewTLS(certificates), g.log}),
		grpc.ConnectionTimeout(10*time.Second),
		grpc.WaitForHandlers(true), // so that a dump's draft is removed before the process ends
		grpc.KeepaliveParams(keepalive.ServerParameters{Time: 4 * attach.KeepAlive}),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: attach.KeepAlive / 2}))
	rpc.RegisterDiagnosticsServer(s, &diagnostics{gate: g})
	rpc.RegisterHostServer(s, &host{gate: g})
	return s
}

// loggedHandshakes says why a client was turned away, which TLS 1.3 does not always get across to the client.
type loggedHandshakes struct {
	credentials.TransportCredentials
	log *slog.Logger
}

func (l loggedHandshakes) ServerHandshake(conn net.Conn) (net.Conn, credentials.AuthInfo, error) {
	secured, info, err := l.TransportCredentials.ServerHandshake(conn)
	if err != nil && !errors.Is(err, io.EOF) { // a port check says nothing at all
		l.log.Warn("handshake failed", "from", conn.RemoteAddr().String(), "error", err)
	}
	return secured, info, err
}
