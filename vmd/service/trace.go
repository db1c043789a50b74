package service

import (
	"context"
	"errors"
	"fmt"

	pb "govm/proto/govmv1"
)

func (s *Service) TraceMethod(context.Context, *pb.TraceRequest, func(*pb.Trace) error) error {
	return fmt.Errorf("this govmd has no tracer: %w", errors.ErrUnsupported)
}
