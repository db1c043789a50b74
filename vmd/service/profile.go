package service

import (
	"context"

	pb "govm/proto/govmv1"
	"govm/vmd/profile"
)

func (s *Service) Profile(ctx context.Context, request *pb.ProfileRequest, send func(*pb.ProfileBatch) error) error {
	<-s.booted
	return profile.Take(ctx, s.vm, request, send)
}
