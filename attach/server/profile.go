package server

import (
	"errors"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"govm/attach/admit"
	pb "govm/proto/govmv1"
	"govm/proto/govmv1/rpc"
)

func (d *diagnostics) Profile(request *pb.ProfileRequest, stream rpc.Diagnostics_ProfileServer) error {
	if err := CheckProfile(request); err != nil {
		return err
	}
	return WatchStatus(d.vm.Profile(stream.Context(), request, stream.Send))
}

func (d *diagnostics) TraceMethod(request *pb.TraceRequest, stream rpc.Diagnostics_TraceMethodServer) error {
	if err := CheckTrace(request); err != nil {
		return err
	}
	return WatchStatus(d.vm.TraceMethod(stream.Context(), request, stream.Send))
}

// CheckProfile refuses a bad request, and fills in the default event.
func CheckProfile(request *pb.ProfileRequest) error {
	if request.Event == pb.ProfileEvent_PROFILE_EVENT_UNSPECIFIED {
		request.Event = pb.ProfileEvent_PROFILE_EVENT_CPU
	}
	switch {
	case pb.ProfileEvent_name[int32(request.Event)] == "":
		return status.Errorf(codes.InvalidArgument, "there is no event %d", request.Event)
	case request.DurationNs <= 0:
		return status.Error(codes.InvalidArgument, "the duration must be positive")
	case request.Interval < 0:
		return status.Error(codes.InvalidArgument, "the interval must not be negative")
	}
	return nil
}

// CheckTrace refuses a bad request.
func CheckTrace(request *pb.TraceRequest) error {
	switch {
	case request.ClassName == "" || request.Method == "":
		return status.Error(codes.InvalidArgument, "a class and a method must be named")
	case request.DurationNs <= 0:
		return status.Error(codes.InvalidArgument, "the duration must be positive")
	case request.Slowest > admit.MaxSlowest:
		return status.Errorf(codes.InvalidArgument, "a trace keeps at most %d calls", admit.MaxSlowest)
	}
	return nil
}

// WatchStatus gives the error of a profile or a trace the status that the API promises.
func WatchStatus(err error) error {
	switch {
	case errors.Is(err, errors.ErrUnsupported):
		return status.Error(codes.Unimplemented, err.Error())
	case errors.Is(err, ErrNoMethod):
		return status.Error(codes.NotFound, err.Error())
	}
	return err
}
