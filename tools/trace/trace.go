// Package trace watches the calls of one method of a running VM, and reports on them.
package trace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"

	"govm/attach/admit"
	pb "govm/proto/govmv1"
	"govm/tools/connect"
	"govm/tools/record"
)

// NewRequest reads a method's name, "a.B::run".
func NewRequest(name string, length time.Duration, slowest int) (*pb.TraceRequest, error) {
	class, method, _ := strings.Cut(name, "::")
	request := &pb.TraceRequest{
		ClassName: strings.ReplaceAll(class, "/", "."), Method: method,
		DurationNs: int64(length), Slowest: uint32(min(slowest, admit.MaxSlowest)),
	}
	return request, checkNames(request)
}

// checkNames keeps out what Flight Recorder's filter would take for more methods than one.
func checkNames(request *pb.TraceRequest) error {
	isOdd := func(r rune) bool {
		return strings.ContainsRune(";@:*()", r) || unicode.IsSpace(r) || unicode.IsControl(r)
	}
	class, method := request.ClassName, request.Method
	if class == "" || method == "" || strings.ContainsFunc(class+method, isOdd) {
		return errors.New("name one method by its class, with no parameters, such as com.example.Shop::order")
	}
	return nil
}

// Watch traces a method with the VM's own tracer, or else with Flight Recorder. If the context or the VM ends early,
// the trace has the calls until then, and a note. The JVM must have its Patience.
func Watch(ctx context.Context, jvm connect.JVM, request *pb.TraceRequest) (trace *pb.Trace, err error) {
	if err := checkNames(request); err != nil {
		return nil, err
	}
	if record.IsLocalHotSpot(jvm) {
		trace, err = fromRecorder(ctx, jvm, request)
	} else {
		jvm.Patience.Extend(time.Duration(request.DurationNs) + record.Allowance(jvm))
		err = jvm.TraceMethod(ctx, request, func(latest *pb.Trace) error {
			trace = latest
			return nil
		})
	}
	if trace == nil {
		return nil, cmp.Or(err, errors.New("the VM ended the trace without a word"))
	}
	if err != nil {
		trace.Notes = append(trace.Notes, fmt.Sprintf("The trace ends early: %v.", err))
	}
	return trace, nil
}
