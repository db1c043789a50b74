package trace

import (
	"bytes"
	"fmt"
	"strings"

	pb "govm/proto/govmv1"
	"govm/tools/output"
)

// report is a trace under the names that scripts see.
type report struct {
	PID          int      `json:"pid"`
	Source       string   `json:"source"`
	Methods      []string `json:"methods"`
	Seconds      float64  `json:"seconds"`
	Calls        uint64   `json:"calls"`
	TotalMs      float64  `json:"total_ms"`
	MinMs        *float64 `json:"min_ms"`
	MeanMs       *float64 `json:"mean_ms"`
	MaxMs        *float64 `json:"max_ms"`
	Notes        []string `json:"notes"`
	Distribution []bucket `json:"distribution" table:"-"`
	Exceptions   []thrown `json:"exceptions" table:"-"`
	Slowest      []call   `json:"slowest" table:"-"`
}

type bucket struct {
	FromMs  float64 `json:"from_ms"`
	BelowMs float64 `json:"below_ms"`
	Calls   uint64  `json:"calls"`
}

type thrown struct {
	Calls uint64 `json:"calls"`
	Class string `json:"class"`
}

type call struct {
	Ms        float64  `json:"ms"`
	AtSeconds float64  `json:"at_seconds"`
	Thread    string   `json:"thread"`
	Method    string   `json:"method"`
	Arguments []string `json:"arguments"`
	Result    *string  `json:"result"`
	Thrown    *string  `json:"thrown"`
	Callees   []callee `json:"callees" table:"-"`
}

type callee struct {
	Method  string  `json:"method"`
	Calls   uint64  `json:"calls"`
	TotalMs float64 `json:"total_ms"`
}

func ms(ns int64) float64 { return float64(ns) / 1e6 }

func seconds(ns int64) float64 { return output.Round(float64(ns)/1e9, 3) }

func newReport(pid int, t *pb.Trace) report {
	r := report{
		PID: pid, Source: t.Source, Methods: output.List(t.Methods), Seconds: seconds(t.ElapsedNs), Calls: t.Calls,
		TotalMs: ms(t.TotalNs), Notes: output.List(t.Notes),
		Distribution: []bucket{}, Exceptions: []thrown{}, Slowest: []call{},
	}
	if t.Calls > 0 {
		r.MinMs, r.MaxMs = new(ms(t.MinNs)), new(ms(t.MaxNs))
		r.MeanMs = new(ms(t.TotalNs / int64(t.Calls)))
	}
	for _, b := range t.Buckets {
		r.Distribution = append(r.Distribution, bucket{ms(b.BelowNs / 2), ms(b.BelowNs), b.Calls})
	}
	for _, exception := range t.Thrown {
		r.Exceptions = append(r.Exceptions, thrown{exception.Calls, exception.ClassName})
	}
	for _, c := range t.Slowest {
		callees := []callee{}
		for _, each := range c.Callees {
			callees = append(callees, callee{each.Method, each.Calls, ms(each.TotalNs)})
		}
		r.Slowest = append(r.Slowest, call{
			Ms: ms(c.DurationNs), AtSeconds: seconds(c.TimeNs), Thread: c.Thread, Method: c.Method, Callees: callees,
			Arguments: output.List(c.Arguments), Result: output.Optional(c.Result), Thrown: output.Optional(c.Thrown),
		})
	}
	return r
}

// Write prints a trace.
func Write(w *output.Writer, pid int, t *pb.Trace) error {
	if w.Format != output.Plain {
		r := newReport(pid, t)
		return w.Write(r, output.TableOf("Slowest calls", r.Slowest).With("pid", pid),
			output.TableOf("Summary", []report{r}).Upright(),
			output.TableOf("Distribution", r.Distribution), output.TableOf("Exceptions", r.Exceptions))
	}
	var b bytes.Buffer
	writeSummary(&b, t)
	writeDistribution(&b, t)
	if len(t.Thrown) > 0 {
		fmt.Fprintln(&b, "\nExceptions:")
	}
	for _, exception := range t.Thrown {
		fmt.Fprintf(&b, "%10d  %s\n", exception.Calls, output.Text(exception.ClassName))
	}
	if len(t.Slowest) > 0 {
		fmt.Fprintln(&b, "\nSlowest calls:")
	}
	for _, c := range t.Slowest {
		writeCall(&b, c, len(t.Methods) > 1)
	}
	return w.Print(&b)
}

func writeSummary(b *bytes.Buffer, t *pb.Trace) {
	for _, method := range t.Methods {
		fmt.Fprintln(b, output.Text(method))
	}
	fmt.Fprintf(b, "%d calls in %.1f s", t.Calls, seconds(t.ElapsedNs))
	if t.Calls > 0 {
		fmt.Fprintf(b, " took %s: least %s, mean %s, most %s",
			brief(t.TotalNs), brief(t.MinNs), brief(t.TotalNs/int64(t.Calls)), brief(t.MaxNs))
	}
	fmt.Fprintf(b, ". Source: %s.\n", output.Text(t.Source))
	if len(t.Methods) == 0 && (len(t.Notes) == 0 || t.Source == recorderSource) {
		fmt.Fprintln(b, "No loaded class has such a method. Name a class with its package, and a nested one with $.")
	}
	for _, note := range t.Notes {
		fmt.Fprintln(b, output.Text(note))
	}
}

func writeDistribution(b *bytes.Buffer, t *pb.Trace) {
	const longestBar = 40
	most := uint64(1)
	for _, each := range t.Buckets {
		most = max(most, each.Calls)
	}
	if len(t.Buckets) > 0 {
		fmt.Fprintf(b, "\n%10s  %10s  %10s\n", "from", "below", "calls")
	}
	for _, each := range t.Buckets {
		bar := strings.Repeat("#", max(1, int(longestBar*float64(each.Calls)/float64(most))))
		fmt.Fprintf(b, "%10s  %10s  %10d  %s\n", brief(each.BelowNs/2), brief(each.BelowNs), each.Calls, bar)
	}
}

func writeCall(b *bytes.Buffer, c *pb.Trace_Call, overloaded bool) {
	fmt.Fprintf(b, "%10s  at %.3f s in \"%s\"\n", brief(c.DurationNs), seconds(c.TimeNs), output.Text(c.Thread))
	detail := func(label, text string) {
		if text != "" {
			fmt.Fprintf(b, "%12s%-9s  %s\n", "", label, output.Text(text))
		}
	}
	if overloaded {
		detail("method", c.Method)
	}
	detail("arguments", strings.Join(c.Arguments, ", "))
	detail("result", c.Result)
	detail("threw", c.Thrown)
	for _, each := range c.Callees {
		detail("called", fmt.Sprintf("%s: %d × in %s", each.Method, each.Calls, brief(each.TotalNs)))
	}
}

// brief words nanoseconds with about three digits.
func brief(ns int64) string {
	switch n := float64(ns); {
	case n < 1e3:
		return fmt.Sprint(ns, " ns")
	case n < 1e6:
		return fmt.Sprintf("%.1f µs", n/1e3)
	case n < 1e9:
		return fmt.Sprintf("%.1f ms", n/1e6)
	default:
		return fmt.Sprintf("%.2f s", n/1e9)
	}
}
