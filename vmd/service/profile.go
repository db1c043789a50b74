package service

import (
	"context"
	"errors"
	"fmt"

	pb "govm/proto/govmv1"
)

func (s *Service) Profile(context.Context, *pb.ProfileRequest, func(*pb.ProfileBatch) error) error {
	return fmt.Errorf("this govmd has no sampler: %w", errors.ErrUnsupported)
}
