package service_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"govm/attach"
	"govm/attach/discover"
	"govm/internal/must"
	pb "govm/proto/govmv1"
)

// trace watches a method while the program obeys a letter, and goes away once the trace is complete.
func (s *subject) trace(name, letter string, isComplete func(*pb.Trace) bool) (last *pb.Trace, err error) {
	s.t.Helper()
	target := must.Get(attach.Open(must.Get(discover.Find(s.cmd.Process.Pid))))
	defer func() { _ = target.Close() }()
	class, method, _ := strings.Cut(name, "::")
	request := &pb.TraceRequest{ClassName: class, Method: method, DurationNs: int64(timeLimit), Slowest: 3}
	err = target.TraceMethod(s.ctx, request, func(trace *pb.Trace) error {
		if last == nil && letter != "" {
			if printed := s.order(letter); strings.Contains(printed, "code ran") {
				s.t.Error(printed)
			}
		}
		last = trace
		if isComplete(trace) {
			return context.Canceled
		}
		return nil
	})
	if errors.Is(err, context.Canceled) {
		err = nil
	}
	return last, err
}

func atLeast(calls uint64) func(*pb.Trace) bool {
	return func(trace *pb.Trace) bool { return trace.Calls >= calls }
}

func TestATraceShowsValuesAndCallees(t *testing.T) {
	t.Parallel()
	s := start(t, "govmd", "-XX:+UseSerialGC", "Watched")
	call := must.Get(s.trace("Watched::values", "v", atLeast(1))).Slowest[0]
	got := slices.Concat(call.Arguments, []string{call.Result, call.Thread})
	for _, callee := range call.Callees {
		got = append(got, fmt.Sprint(callee.Method, " ", callee.Calls))
	}
	slices.Sort(got[len(got)-len(call.Callees):])
	const order = `Watched$Order{id=%d, name="a\"b", next=Watched$Order, items=ArrayList}`
	if diff := cmp.Diff([]string{
		"true", "'x'", "-1099511627776", "2.0", "LARGE", "5", "int[9]{0, 0, 0, 0, 0, 0, 0, 0, ...}",
		fmt.Sprintf(order, 7), "java.util.ArrayList{size=1}", fmt.Sprintf(order, 8), "main",
		"Watched.fail 1", "java.lang.Thread.sleep 1",
	}, got); diff != "" || call.DurationNs < 20e6 {
		t.Error(call.DurationNs, diff)
	}

	if late := must.Get(s.trace("Watched$Late::twice", "l", atLeast(1))); late.Slowest[0].Result != "42" {
		t.Error(late)
	}
	short := must.Get(s.trace("Watched::loop", "s", atLeast(1)))
	expect(t, strings.Join(short.Notes, "\n"), "^Calls of Watched.small were too many")
	expect(t, must.Get(s.trace("Watched::missing", "", atLeast(0))).Notes[0], "it is native")
	_, err := s.trace("Watched::hashCode", "", atLeast(0))
	expect(t, fmt.Sprint(err), "Watched does not declare hashCode, but java.lang.Object does")
}

func TestATraceCountsEveryCallAndLeavesNoProbe(t *testing.T) {
	t.Parallel()
	s := start(t, "govmd", "-Xbatch", "-XX:+VerifyCompiler", "-XX:+PrintCompilation", "Watched")
	s.order("h") // which inlines the methods
	for range 2 {
		hot := must.Get(s.trace("Watched::hot", "h", atLeast(40_000)))
		if hot.Calls != 40_000 || len(hot.Thrown) != 1 || hot.Thrown[0].Calls != 4_000 {
			t.Error(hot)
		}
	}
	if getter := must.Get(s.trace("Watched$Order::id", "h", atLeast(18_000))); getter.Calls != 18_000 {
		t.Error(getter)
	}

	// Only a method's current body is compiled, so a call that outlasts its trace has to move there.
	lasting := must.Get(s.trace("Watched::lasting", "e", func(trace *pb.Trace) bool { return len(trace.Notes) > 0 }))
	expect(t, lasting.Notes[0], "^Calls that had not ended are not counted: 1,")
	s.order("h")
	expect(t, s.order("r"), `Watched::lasting @ \d+`)
}
