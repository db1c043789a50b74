package jstatd

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"govm/attach"
	"govm/attach/admit"
	"govm/proto/govmv1/rpc"
	"govm/tools/finding"
	"govm/tools/gchealth"
	"govm/tools/output"
	"govm/tools/vitals"
)

func metricsHandler(host attach.Host, limits *admit.Gate, errorLog *log.Logger) http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collector{host, &monitors{}})
	mux := http.NewServeMux()
	scrape := promhttp.HandlerFor(registry, promhttp.HandlerOpts{ErrorLog: errorLog})
	mux.HandleFunc("GET /metrics", func(w http.ResponseWriter, r *http.Request) {
		if err := limits.Call(func() { scrape.ServeHTTP(w, r) }); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
		}
	})
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintln(w, "gojstatd: the metrics are at /metrics")
	})
	return mux
}

// collector reads the counters at each scrape. It attaches to nothing, so a hung VM delays no scrape.
type collector struct {
	host     attach.Host
	monitors *monitors
}

// monitors remember each VM from one scrape to the next.
type monitors struct {
	sync.Mutex
	byRun map[vmRun]*gchealth.Monitor
}

// vmRun tells a VM from an earlier one with its pid.
type vmRun struct{ pid, started int64 }

// findings has those of each VM, and forgets the VMs that are gone.
func (m *monitors) findings(jvms []*rpc.JVM) [][]finding.Finding {
	m.Lock()
	defer m.Unlock()
	all, kept := make([][]finding.Finding, len(jvms)), map[vmRun]*gchealth.Monitor{}
	for i, jvm := range jvms {
		key := vmRun{int64(jvm.Pid), vitals.Of(jvm.Counters).Started.UnixMilli()}
		kept[key] = cmp.Or(m.byRun[key], gchealth.NewMonitor(int(jvm.Pid), true))
		all[i] = kept[key].Add(jvm.Counters, time.Now())
	}
	m.byRun = kept
	return all
}

// Describe gives nothing: which metrics there are depends on the VMs.
func (collector) Describe(chan<- *prometheus.Desc) {}

func (c collector) Collect(metrics chan<- prometheus.Metric) {
	jvms, err := c.host.List(context.Background(), false)
	count := prometheus.NewDesc("gojstatd_jvms", "The JVMs that gojstatd sees.", nil, nil)
	if err != nil {
		metrics <- prometheus.NewInvalidMetric(count, err)
		return
	}
	metrics <- prometheus.MustNewConstMetric(count, prometheus.GaugeValue, float64(len(jvms)))
	findings := c.monitors.findings(jvms)
	for i, jvm := range jvms {
		v := vitals.Of(jvm.Counters)
		e := exporter{metrics, strconv.Itoa(int(jvm.Pid)), v.Main}
		e.process(jvm, v)
		e.memory(v)
		e.activity(v)
		e.send("jvm_findings", "How many faults the counters of the last minutes show.", float64(len(findings[i])))
		for _, f := range findings[i] {
			e.send("jvm_finding", "1 for each of those faults.", 1, "kind", f.Kind)
		}
	}
}

// exporter sends the metrics of one JVM.
type exporter struct {
	metrics   chan<- prometheus.Metric
	pid, main string
}

// send takes names and values of labels in turn. A name that ends in _total is a counter.
func (e exporter) send(name, help string, value float64, labels ...string) {
	const longest = 200
	var names, values []string
	for labels = append(labels, "pid", e.pid, "main", e.main); len(labels) > 0; labels = labels[2:] {
		text := output.Text(labels[1][:min(len(labels[1]), longest)]) // which also makes it valid UTF-8
		names, values = append(names, labels[0]), append(values, text)
	}
	kind := prometheus.GaugeValue
	if strings.HasSuffix(name, "_total") {
		kind = prometheus.CounterValue
	}
	e.metrics <- prometheus.MustNewConstMetric(prometheus.NewDesc(name, help, names, nil), kind, value, values...)
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

func (e exporter) process(jvm *rpc.JVM, v *vitals.Vitals) {
	e.send("jvm_info", "Always 1; the labels describe the JVM.", 1,
		"vm", v.VMName, "version", v.JavaVersion, "gc", v.Family(), "container_id", jvm.ContainerId)
	e.send("jvm_counters_readable", "1 if the JVM's counters could be read.", oneIf(jvm.Error == ""))
	e.send("jvm_stopped", "1 if a signal or a debugger holds the process.", oneIf(jvm.Stopped))
	e.send("jvm_cpu_seconds_total", "User and system time of the process.", time.Duration(jvm.CpuNs).Seconds())
	e.send("jvm_resident_memory_bytes", "Resident size of the process.", float64(jvm.ResidentBytes))
	if !v.Started.IsZero() {
		e.send("jvm_start_time_seconds", "When the JVM started, since 1970.", float64(v.Started.UnixMilli())/1000)
	}
}

func (e exporter) memory(v *vitals.Vitals) {
	if v.Spaces != nil {
		e.send("jvm_heap_used_bytes", "What the heap holds, garbage included.", float64(v.Heap.Used))
		e.send("jvm_heap_committed_bytes", "The heap's present size.", float64(v.Heap.Committed))
		e.send("jvm_heap_max_bytes", "The heap's limit.", float64(v.Heap.Max))
	}
	for _, area := range [...]struct {
		name   string
		spaces []vitals.Space
	}{{"heap", v.Spaces}, {"nonheap", v.NonHeap}} {
		for _, s := range area.spaces {
			e.send("jvm_space_used_bytes", "What a space holds.", float64(s.Used), "area", area.name, "space", s.Name)
			e.send("jvm_space_committed_bytes", "A space's present size.",
				float64(s.Committed), "area", area.name, "space", s.Name)
			e.send("jvm_space_max_bytes", "What is reserved for a space.",
				float64(s.Max), "area", area.name, "space", s.Name)
		}
	}
	for _, c := range v.Collectors {
		e.send("jvm_gc_pauses_total", "Pauses of the collector.", float64(c.Count), "kind", c.Kind)
		e.send("jvm_gc_pause_seconds_total", "Time in those pauses.", c.Time.Seconds(), "kind", c.Kind)
		e.send("jvm_gc_last_pause_seconds", "Length of the latest pause; 0 during one.",
			c.Last.Seconds(), "kind", c.Kind)
	}
}

// activity leaves out what a VM has no counter for.
func (e exporter) activity(v *vitals.Vitals) {
	count := func(name, help string) func(int64, bool) {
		return func(n int64, found bool) {
			if found {
				e.send(name, help, float64(n))
			}
		}
	}
	seconds := func(name, help, counter string) {
		if took, found := v.Time(counter); found {
			e.send(name, help, took.Seconds())
		}
	}
	count("jvm_threads_live", "Java threads that are alive.")(v.Count("java.threads.live"))
	count("jvm_threads_daemon", "Daemon threads that are alive.")(v.Count("java.threads.daemon"))
	count("jvm_threads_peak", "The most threads that were alive at once.")(v.Count("java.threads.livePeak"))
	count("jvm_threads_started_total", "Threads started.")(v.Count("java.threads.started"))
	count("jvm_classes_loaded_total", "Classes loaded.")(v.ClassesLoaded())
	count("jvm_classes_unloaded_total", "Classes unloaded.")(v.ClassesUnloaded())
	count("jvm_compilations_total", "Methods compiled.")(v.Count("sun.ci.totalCompiles"))
	seconds("jvm_compilation_seconds_total", "Time spent compiling.", "java.ci.totalTime")
	count("jvm_safepoints_total", "Safepoints, for any reason.")(v.Count("sun.rt.safepoints"))
	seconds("jvm_safepoint_seconds_total", "Time at safepoints.", "sun.rt.safepointTime")
}
