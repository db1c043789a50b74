package jstatd

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"govm/attach"
	"govm/attach/dumpfile"
	"govm/attach/perfdata"
	"govm/attach/report"
	"govm/attach/server"
	pb "govm/proto/govmv1"
	"govm/proto/govmv1/rpc"
	"govm/tools/connect"
)

type host struct {
	rpc.UnimplementedHostServer
	*gate
}

func (h *host) ListJVMs(ctx context.Context, request *rpc.ListJVMsRequest) (*rpc.ListJVMsResponse, error) {
	if err := h.admit(ctx, rightIf(request.CommandLines, properties), "command lines"); err != nil {
		return nil, err
	}
	jvms, err := attach.Local{}.List(ctx, request.CommandLines)
	for _, jvm := range jvms {
		h.censor(jvm.Counters)
	}
	return &rpc.ListJVMsResponse{Jvms: jvms}, err
}

func rightIf(condition bool, needed right) right {
	if condition {
		return needed
	}
	return reading
}

// diagnostics passes each call on to the VM that its metadata names.
type diagnostics struct {
	rpc.UnimplementedDiagnosticsServer
	*gate
}

func open(ctx context.Context) (connect.JVM, error) {
	pid, err := strconv.Atoi(strings.Join(metadata.ValueFromIncomingContext(ctx, attach.PIDKey), ","))
	if err != nil || pid <= 0 {
		return connect.JVM{}, status.Errorf(codes.InvalidArgument, "the metadata %s must give one pid", attach.PIDKey)
	}
	jvm, err := connect.Open(pid, "")
	if err != nil {
		return jvm, status.Error(codes.FailedPrecondition, err.Error())
	}
	return jvm, nil
}

// ask puts one request to the VM, if the client may. The client's own deadline comes with the context.
func ask[Answer any](ctx context.Context, d *diagnostics, needed right, what string,
	request func(attach.Target, context.Context) (Answer, error),
) (answer Answer, err error) {
	err = d.visit(ctx, needed, what, func(ctx context.Context, jvm connect.JVM) error {
		answer, err = request(jvm.Target, ctx)
		return err
	})
	return answer, err
}

// visit works on the VM that a call names, if the client may.
func (g *gate) visit(
	ctx context.Context, needed right, what string, work func(context.Context, connect.JVM) error,
) error {
	if err := g.admit(ctx, needed, what); err != nil {
		return err
	}
	jvm, err := open(ctx)
	if err != nil {
		return err
	}
	return refusedAs(codes.Aborted, withPatience(ctx, jvm, work))
}

// withPatience works on a VM until the context ends or the VM gets stopped, and closes it.
func withPatience(ctx context.Context, jvm connect.JVM, work func(context.Context, connect.JVM) error) error {
	defer jvm.Close()
	ctx, jvm.Patience = attach.WithPatience(ctx, jvm.Process, 24*time.Hour)
	defer jvm.Patience.End()
	return work(ctx, jvm)
}

func refusedAs(code codes.Code, err error) error {
	if refusal, ok := errors.AsType[attach.Refusal](err); ok {
		return status.Error(code, string(refusal))
	}
	return err
}

func (d *diagnostics) watch(ctx context.Context, interval time.Duration, receive func(*pb.Counters) bool) error {
	jvm, err := open(ctx)
	if err != nil {
		return err
	}
	defer jvm.Close()
	return jvm.WatchCounters(ctx, interval, func(sample *pb.Counters) bool { return receive(d.censor(sample)) })
}

func (d *diagnostics) WatchCounters(
	request *rpc.WatchCountersRequest, stream rpc.Diagnostics_WatchCountersServer,
) error {
	var sent uint64
	var sendErr error
	interval := time.Duration(request.IntervalMs) * time.Millisecond
	err := d.watch(stream.Context(), interval, func(sample *pb.Counters) bool {
		sent++
		sendErr = stream.Send(server.Requested(sample, request))
		return sendErr == nil && sent != request.Count && request.IntervalMs > 0
	})
	return cmp.Or(err, sendErr)
}

func (d *diagnostics) GetInfo(ctx context.Context, _ *rpc.GetInfoRequest) (*pb.VMInfo, error) {
	var counters perfdata.Index
	err := d.watch(ctx, 0, func(sample *pb.Counters) bool {
		counters = perfdata.NewIndex(sample)
		return false
	})
	property := func(name string) string { return counters["java.property.java."+name].GetText() }
	return &pb.VMInfo{
		Name: property("vm.name"), Version: property("vm.version"),
		Mode: property("vm.info"), JavaVersion: property("version"),
		StartTimeMs: counters["sun.rt.createVmBeginTime"].GetNumber(),
		VmArguments: strings.Fields(counters["java.rt.vmArgs"].GetText()),
		JavaCommand: counters["sun.rt.javaCommand"].GetText(), ClassPath: property("class.path"),
	}, err
}

func (d *diagnostics) GetHistogram(ctx context.Context, request *rpc.GetHistogramRequest) (*pb.Histogram, error) {
	return ask(ctx, d, rightIf(request.Live, collecting), "a histogram after a collection",
		func(vm attach.Target, ctx context.Context) (*pb.Histogram, error) {
			return vm.Histogram(ctx, attach.HistogramOptions{Live: request.Live})
		})
}

func (d *diagnostics) DumpHeap(request *rpc.DumpHeapRequest, stream rpc.Diagnostics_DumpHeapServer) error {
	options := attach.DumpOptions{Live: request.Live, GzipLevel: int(request.GzipLevel)}
	if err := dumpfile.CheckLevel(options.GzipLevel); err != nil && options.GzipLevel != 0 {
		return status.Error(codes.InvalidArgument, err.Error())
	}
	if request.Path == "" {
		_, err := ask(stream.Context(), d, dumps, "heap dumps",
			func(vm attach.Target, ctx context.Context) (struct{}, error) {
				return struct{}{}, dumpfile.Buffer(server.DumpWriter(stream), func(w io.Writer) error {
					return vm.StreamHeap(ctx, w, options)
				})
			})
		return err
	}
	if request.Path[0] != '/' {
		return status.Error(codes.InvalidArgument, "the dump's path must be absolute")
	}
	size, err := ask(stream.Context(), d, everything, "a dump into "+request.Path,
		func(vm attach.Target, ctx context.Context) (int64, error) {
			return vm.DumpHeap(ctx, request.Path, options)
		})
	if err != nil {
		return err
	}
	return stream.Send(&rpc.DumpHeapResponse{Size: uint64(size)})
}

func (d *diagnostics) GetThreads(ctx context.Context, request *rpc.GetThreadsRequest) (*pb.ThreadDump, error) {
	return ask(ctx, d, reading, "", func(vm attach.Target, ctx context.Context) (*pb.ThreadDump, error) {
		return vm.Threads(ctx, attach.ThreadOptions{Synchronizers: request.Synchronizers, Extended: request.Extended})
	})
}

func (d *diagnostics) GetFlags(ctx context.Context, request *rpc.GetFlagsRequest) (*pb.Flags, error) {
	return ask(ctx, d, reading, "", func(vm attach.Target, ctx context.Context) (*pb.Flags, error) {
		if len(request.Names) == 0 {
			all, err := d.allFlags(ctx, vm)
			return &pb.Flags{Flags: all}, err
		}
		found := &pb.Flags{}
		for _, name := range request.Names {
			flag, err := d.flag(ctx, vm, name)
			if err != nil {
				return nil, refusedAs(codes.NotFound, err)
			}
			found.Flags = append(found.Flags, flag)
		}
		return found, nil
	})
}

func (d *diagnostics) SetFlag(ctx context.Context, request *rpc.SetFlagRequest) (*pb.Flag, error) {
	return ask(ctx, d, flags, "setting "+request.Name+"="+request.Value,
		func(vm attach.Target, ctx context.Context) (*pb.Flag, error) {
			if err := vm.SetFlag(ctx, request.Name, request.Value); err != nil {
				return nil, err
			}
			return d.flag(ctx, vm, request.Name)
		})
}

func (d *diagnostics) GetProperties(ctx context.Context, _ *rpc.GetPropertiesRequest) (*pb.Properties, error) {
	return ask(ctx, d, properties, "system properties", attach.Target.Properties)
}

func (d *diagnostics) GetHeapSummary(ctx context.Context, _ *rpc.GetHeapSummaryRequest) (*pb.HeapSummary, error) {
	return ask(ctx, d, reading, "", attach.Target.Heap)
}

func (d *diagnostics) GetClassLoaders(ctx context.Context, _ *rpc.GetClassLoadersRequest) (*pb.ClassLoaders, error) {
	return ask(ctx, d, reading, "", func(vm attach.Target, ctx context.Context) (*pb.ClassLoaders, error) {
		var text strings.Builder
		if err := vm.Execute(ctx, "VM.classloader_stats", &text); err != nil {
			return nil, err
		}
		return report.ParseClassLoaders(text.String())
	})
}

// Execute takes the whole answer before it sends any, so that a slow client never holds the VM up.
func (d *diagnostics) Execute(request *rpc.ExecuteRequest, stream rpc.Diagnostics_ExecuteServer) error {
	var output bytes.Buffer
	words := strings.Fields(request.Command)
	name := strings.Join(words[:min(len(words), 1)], "") // the arguments may hold a password, which is not for the log
	failed, err := ask(stream.Context(), d, rightFor(request.Command), "the command "+name,
		func(vm attach.Target, ctx context.Context) (bool, error) {
			if name == "VM.flags" && !d.allowed.has(properties) {
				return false, d.printFlags(ctx, vm, words[1:], &output)
			}
			// HotSpot 8 would refuse -e.
			if request.Command == "Thread.print -e" || request.Command == "Thread.print -l -e" {
				options := attach.ThreadOptions{Synchronizers: slices.Contains(words, "-l"), Extended: true}
				return false, vm.PrintThreads(ctx, &output, options)
			}
			if err := vm.Execute(ctx, request.Command, &output); !errors.Is(err, attach.Refusal("")) {
				return false, err
			}
			return true, nil
		})
	if err != nil {
		return err
	}
	return server.SendOutput(stream, output.Bytes(), failed)
}
