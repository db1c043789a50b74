package jstatd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"govm/attach/admit"
	"govm/tools/connect"
	"govm/tools/profile"
	"govm/tools/record"
)

// longestScrape bounds how long one request keeps a VM sampling.
const longestScrape = 10 * time.Minute

// withProfiles serves profiles as Go's /debug/pprof does, beside what another handler serves.
// The pid is a parameter, or a prefix of the path for scrapers that can set only that.
func withProfiles(other http.Handler) http.Handler {
	limits := admit.New(admit.Limits{Server: "gojstatd", Calls: 128, PerSecond: 100}) // so that they starve no metrics
	mux := http.NewServeMux()
	mux.Handle("/", other)
	for name, event := range map[string]profile.Event{"profile": profile.CPU, "allocs": profile.Alloc} {
		serve := func(w http.ResponseWriter, r *http.Request) {
			if err := limits.Call(func() { serveProfile(w, r, event) }); err != nil {
				http.Error(w, err.Error(), http.StatusServiceUnavailable)
			}
		}
		mux.HandleFunc("GET /debug/pprof/"+name, serve)
		mux.HandleFunc("GET /{pid}/debug/pprof/"+name, serve)
	}
	return mux
}

func serveProfile(w http.ResponseWriter, r *http.Request, event profile.Event) {
	// Only a client with a certificate may take thread dumps, which show the same stacks.
	if r.TLS == nil || len(r.TLS.PeerCertificates) == 0 {
		http.Error(w, "profiles are served only with -metrics-tls", http.StatusForbidden)
		return
	}
	pid, err := strconv.Atoi(cmp.Or(r.PathValue("pid"), r.FormValue("pid")))
	if err != nil || pid <= 0 {
		http.Error(w, "name one VM, as in /debug/pprof/profile?pid=4711", http.StatusBadRequest)
		return
	}
	seconds, err := strconv.ParseUint(cmp.Or(r.FormValue("seconds"), "30"), 10, 16)
	length := time.Duration(seconds) * time.Second
	if err != nil || length == 0 || length > longestScrape {
		http.Error(w, fmt.Sprintf("seconds must be from 1 to %.0f", longestScrape.Seconds()), http.StatusBadRequest)
		return
	}
	jvm, err := connect.Open(pid, "")
	if err != nil {
		http.Error(w, err.Error(), http.StatusNotFound)
		return
	}
	deadline := time.Now().Add(length + time.Minute)
	control := http.NewResponseController(w)
	_ = errors.Join(control.SetReadDeadline(deadline), control.SetWriteDeadline(deadline)) // or the usual ones hold
	var p *profile.Profile
	err = withPatience(r.Context(), jvm, func(ctx context.Context, jvm connect.JVM) (err error) {
		p, err = record.Take(ctx, jvm, record.Request{Event: event, Length: length, NoDumps: true})
		return err
	})
	switch {
	case errors.Is(err, errors.ErrUnsupported):
		http.Error(w, err.Error(), http.StatusNotImplemented)
	case err != nil:
		http.Error(w, err.Error(), http.StatusBadGateway)
	default:
		w.Header().Set("Content-Type", "application/octet-stream")
		_, _ = w.Write(p.Pprof()) // the client may have gone
	}
}
