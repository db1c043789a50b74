package server

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"
	"time"
	"unsafe"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"govm/attach/dumpfile"
	"govm/attach/report"
	pb "govm/proto/govmv1"
	"govm/proto/govmv1/rpc"
)

// diagnostics implements the gRPC service.
type diagnostics struct {
	rpc.UnimplementedDiagnosticsServer
	*service
}

func (d *diagnostics) GetInfo(context.Context, *rpc.GetInfoRequest) (*pb.VMInfo, error) {
	return d.vm.Info(), nil
}

func (d *diagnostics) WatchCounters(
	request *rpc.WatchCountersRequest, stream rpc.Diagnostics_WatchCountersServer,
) error {
	ticker := time.NewTicker(time.Duration(max(request.IntervalMs, 1)) * time.Millisecond)
	defer ticker.Stop()
	for sent := uint64(1); ; sent++ {
		sample, err := d.counters.Sample()
		if err != nil {
			return err
		}
		err = stream.Send(Requested(sample, request))
		if err != nil || sent == request.Count || request.IntervalMs == 0 {
			return err
		}
		select {
		case <-ticker.C:
		case <-stream.Context().Done():
			return stream.Context().Err()
		}
	}
}

// Requested cuts a sample down to the counters that were asked for.
func Requested(sample *pb.Counters, request *rpc.WatchCountersRequest) *pb.Counters {
	if len(request.Prefixes) > 0 {
		sample.Counters = slices.DeleteFunc(sample.Counters, func(counter *pb.Counter) bool {
			return !slices.ContainsFunc(request.Prefixes, func(prefix string) bool {
				return strings.HasPrefix(counter.Name, prefix)
			})
		})
	}
	return sample
}

func (d *diagnostics) GetHistogram(_ context.Context, request *rpc.GetHistogramRequest) (*pb.Histogram, error) {
	return d.histogram(request.Live)
}

func (d *diagnostics) DumpHeap(request *rpc.DumpHeapRequest, stream rpc.Diagnostics_DumpHeapServer) error {
	level, produce := int(request.GzipLevel), d.heapDump(request.Live)
	if err := dumpfile.CheckLevel(level); err != nil && level != 0 {
		return status.Error(codes.InvalidArgument, err.Error())
	}
	if request.Path != "" {
		// A dead client is noticed at a write, and the compressor may take in many megabytes before it makes one.
		produce = newMeter(stream.Context()).measure(produce)
		return storeDump(request.Path, dumpfile.Compress(level, produce), stream)
	}
	// Compressing behind the spool keeps it out of the pause.
	return spooled(stream.Context(), produce, func(dump io.Reader) error {
		return dumpfile.Buffer(DumpWriter(stream), dumpfile.Compress(level, dumpfile.Copy(dump)))
	})
}

// chunkSize keeps a message within gRPC's pool of 32 KB buffers; the next size is 1 MB.
const chunkSize = 31 << 10

// DumpWriter sends what is written to it.
func DumpWriter(stream rpc.Diagnostics_DumpHeapServer) io.Writer { return &chunker{stream: stream} }

type chunker struct {
	stream rpc.Diagnostics_DumpHeapServer
	size   uint64
}

func (c *chunker) Write(data []byte) (int, error) {
	for chunk := range slices.Chunk(data, chunkSize) {
		c.size += uint64(len(chunk))
		if err := c.stream.Send(&rpc.DumpHeapResponse{Data: chunk, Size: c.size}); err != nil {
			return 0, err
		}
	}
	return len(data), nil
}

// storeDump writes on a goroutine of its own, because sending progress can block.
func storeDump(path string, produce dumpfile.Producer, stream rpc.Diagnostics_DumpHeapServer) error {
	meter, done := newMeter(stream.Context()), make(chan error, 1)
	go func() {
		_, err := dumpfile.Write(path, false, meter.measure(produce))
		done <- err
	}()
	ticker := time.NewTicker(200 * time.Millisecond)
	defer ticker.Stop()
	for finished := false; !finished; {
		select {
		case <-ticker.C:
		case err := <-done:
			if errors.Is(err, fs.ErrExist) {
				return status.Error(codes.AlreadyExists, err.Error())
			} else if err != nil {
				return status.Error(codes.Aborted, err.Error())
			}
			finished = true
		}
		if err := stream.Send(&rpc.DumpHeapResponse{Size: uint64(meter.size.Load())}); err != nil {
			return err
		}
	}
	return nil
}

func (d *diagnostics) GetThreads(_ context.Context, request *rpc.GetThreadsRequest) (*pb.ThreadDump, error) {
	return d.threads(request.Synchronizers, request.Extended)
}

func (d *diagnostics) GetFlags(_ context.Context, request *rpc.GetFlagsRequest) (*pb.Flags, error) {
	if len(request.Names) == 0 {
		return &pb.Flags{Flags: d.flags()}, nil
	}
	found := &pb.Flags{}
	for _, name := range request.Names {
		flag := d.flag(name)
		if flag == nil {
			return nil, status.Error(codes.NotFound, report.NoSuchFlag(name))
		}
		found.Flags = append(found.Flags, flag)
	}
	return found, nil
}

func (d *diagnostics) SetFlag(_ context.Context, request *rpc.SetFlagRequest) (*pb.Flag, error) {
	switch err := d.setFlag(request.Name, request.Value); {
	case errors.Is(err, errNoFlag):
		return nil, status.Error(codes.NotFound, err.Error())
	case errors.Is(err, errFixedFlag):
		return nil, status.Error(codes.FailedPrecondition, err.Error())
	case err != nil:
		return nil, status.Error(codes.InvalidArgument, err.Error())
	}
	return d.flag(request.Name), nil
}

func (d *diagnostics) GetProperties(context.Context, *rpc.GetPropertiesRequest) (*pb.Properties, error) {
	return d.properties()
}

func (d *diagnostics) GetHeapSummary(context.Context, *rpc.GetHeapSummaryRequest) (*pb.HeapSummary, error) {
	return d.vm.Heap()
}

func (d *diagnostics) GetClassLoaders(context.Context, *rpc.GetClassLoadersRequest) (*pb.ClassLoaders, error) {
	return d.vm.ClassLoaders()
}

func (d *diagnostics) Execute(request *rpc.ExecuteRequest, stream rpc.Diagnostics_ExecuteServer) error {
	output, err := d.execute(request.Command)
	failed := errors.Is(err, errReported)
	if errors.Is(err, errBadCommand) {
		return status.Error(codes.InvalidArgument, err.Error())
	} else if err != nil && !failed {
		return err
	}
	defer d.recycle(output)
	return SendOutput(stream, output, failed)
}

// SendOutput sends a command's text in pieces of whole lines.
func SendOutput(stream rpc.Diagnostics_ExecuteServer, output []byte, failed bool) error {
	for len(output) > 0 {
		end := min(len(output), chunkSize)
		if rest := bytes.IndexByte(output[end:], '\n'); rest >= 0 {
			end += rest + 1
		} else {
			end = len(output)
		}
		piece := unsafe.String(&output[0], end) // Send is done with it when it returns
		if err := stream.Send(&rpc.ExecuteResponse{Output: piece, Failed: failed}); err != nil {
			return err
		}
		output = output[end:]
	}
	return nil
}
