package trace

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"math/bits"
	"slices"
	"strings"
	"time"

	"govm/attach"
	pb "govm/proto/govmv1"
	"govm/tools/connect"
	"govm/tools/hprof"
	"govm/tools/jfr"
	"govm/tools/record"
)

const recorderSource = "Flight Recorder"

// shortestRecorded bounds the events of a hot method. Faster calls are only counted. It is the edge of a bucket.
const shortestRecorded = 1 << 14 * time.Nanosecond

// fromRecorder uses the events MethodTiming and MethodTrace, which HotSpot has from release 25.
func fromRecorder(ctx context.Context, jvm connect.JVM, request *pb.TraceRequest) (trace *pb.Trace, _ error) {
	const firstRelease = 25
	version, err := jvm.Answer(ctx, "VM.version")
	if err != nil {
		return nil, err
	}
	var release int
	_, number, _ := strings.Cut(version, "\nJDK ")
	if _, err := fmt.Sscanf(number, "%d", &release); err == nil && release < firstRelease {
		return nil, attach.Unsupported(fmt.Sprintf(
			"HotSpot %d cannot trace a method without an agent: that takes HotSpot %d or govmd", release, firstRelease))
	}
	filter := request.ClassName + "::" + request.Method
	err = attach.Record(ctx, jvm.Target, jvm.Process, jvm.Patience, attach.Recording{
		Settings: attach.Settings{
			"jdk.MethodTiming": {"filter": filter, "period": "endChunk"},
			"jdk.MethodTrace": {
				"filter": filter, "stackTrace": "false", "threshold": fmt.Sprint(int64(shortestRecorded), " ns"),
			},
		},
		Length: time.Duration(request.DurationNs),
		Read: func(recording io.Reader, span attach.Span) (err error) {
			trace, err = readRecording(recording, span.Started, request)
			return err
		},
	})
	return trace, err
}

// timing is the recorder's sum of one method's calls since it began to count them.
type timing struct{ calls, average, least, most int64 }

// gatherer builds a trace from a recording's events.
type gatherer struct {
	*pb.Trace
	request *pb.TraceRequest
	start   time.Time
	timings map[string]timing
	// buckets and recorded are of the calls that have an event of their own.
	buckets                 [64]uint64
	recorded, recordedTotal int64
}

// readRecording counts time from when the method was instrumented, which is well after the recording began.
func readRecording(recording io.Reader, started time.Time, request *pb.TraceRequest) (*pb.Trace, error) {
	g := &gatherer{
		Trace: &pb.Trace{Source: recorderSource}, request: request, start: started, timings: map[string]timing{},
	}
	damage, err := jfr.Read(recording, g.readChunk)
	if err != nil {
		return nil, err
	}
	g.Notes = append(damage.Notes(), "Flight Recorder shows no arguments, results, exceptions or callees, "+
		"and misses a call that ends by an exception of a callee.")
	g.sum()
	return g.Trace, nil
}

// nameOf is "" for a method that another recording traces.
func (g *gatherer) nameOf(method jfr.Value) string {
	if record.ClassName(method.Get("type")) != g.request.ClassName || method.Get("name").Text() != g.request.Method {
		return ""
	}
	return g.request.ClassName + "." + g.request.Method + parameters(method.Get("descriptor").Text())
}

// parameters spells those of a descriptor as source code does.
func parameters(descriptor string) string {
	rest, _, _ := strings.Cut(strings.TrimPrefix(descriptor, "("), ")")
	var names []string
	for rest != "" {
		length := min(len(rest)-len(strings.TrimLeft(rest, "["))+1, len(rest))
		if rest[length-1] == 'L' {
			length = cmp.Or(strings.IndexByte(rest, ';')+1, len(rest))
		}
		asArray := hprof.SourceName("[" + strings.ReplaceAll(rest[:length], "/", "."))
		names = append(names, strings.TrimSuffix(asArray, "[]"))
		rest = rest[length:]
	}
	return "(" + strings.Join(names, ", ") + ")"
}

func (g *gatherer) readChunk(chunk *jfr.Chunk) {
	g.ElapsedNs = max(int64(chunk.End().Sub(g.start)), 0)
	chunk.On("jdk.MethodTiming", func(event jfr.Value) {
		span := func(name string) int64 { return int64(chunk.Duration(max(event.Get(name).Int(), 0))) }
		if name := g.nameOf(event.Get("method")); name != "" {
			g.timings[name] = timing{event.Get("invocations").Int(), span("average"), span("minimum"), span("maximum")}
		}
	})
	chunk.On("jdk.MethodTrace", func(event jfr.Value) {
		name, duration := g.nameOf(event.Get("method")), chunk.Duration(event.Get("duration").Int())
		if name == "" || duration < shortestRecorded {
			return
		}
		g.buckets[bits.Len64(uint64(duration))]++
		g.recorded++
		g.recordedTotal += int64(duration)
		g.MinNs, g.MaxNs = min(cmp.Or(g.MinNs, int64(duration)), int64(duration)), max(g.MaxNs, int64(duration))
		began := chunk.Start().Sub(g.start) + chunk.Offset(event.Get("startTime").Int())
		g.keepIfSlow(&pb.Trace_Call{
			TimeNs: max(int64(began), 0), DurationNs: int64(duration), Method: name,
			Thread: record.ThreadName(event.Get("eventThread")),
		})
	})
}

func (g *gatherer) keepIfSlow(call *pb.Trace_Call) {
	rank, _ := slices.BinarySearchFunc(g.Slowest, call, func(a, b *pb.Trace_Call) int {
		return cmp.Compare(b.DurationNs, a.DurationNs)
	})
	g.Slowest = slices.Insert(g.Slowest, rank, call)
	g.Slowest = g.Slowest[:min(len(g.Slowest), int(g.request.Slowest))]
}

func (g *gatherer) sum() {
	g.Methods = slices.Sorted(maps.Keys(g.timings))
	for _, t := range g.timings {
		if t.calls <= 0 {
			continue
		}
		g.MinNs, g.MaxNs = min(cmp.Or(g.MinNs, t.least), t.least), max(g.MaxNs, t.most)
		g.Calls += uint64(t.calls)
		g.TotalNs += t.calls * t.average
	}
	recorded := uint64(g.recorded)
	if recorded > g.Calls { // the recorder writes its sums a little before its last events
		g.Calls, g.TotalNs = recorded, g.recordedTotal
	}
	for power, calls := range g.buckets {
		if calls > 0 {
			g.Buckets = append(g.Buckets, &pb.Trace_Bucket{BelowNs: 1 << power, Calls: calls})
		}
	}
	if g.Calls > recorded && g.MinNs < int64(shortestRecorded) {
		g.Notes = append(g.Notes, fmt.Sprintf("%d calls took less than %s, and are only counted.",
			g.Calls-recorded, brief(int64(shortestRecorded))))
	}
}
