package service

import (
	"cmp"
	"context"

	pb "govm/proto/govmv1"
	"govm/runtime/env"
	"govm/vmd/profile"
)

func (s *Service) Profile(ctx context.Context, request *pb.ProfileRequest, send func(*pb.ProfileBatch) error) error {
	<-s.booted
	return profile.Take(ctx, s.vm, request, send)
}

func (s *Service) Recorder(action, options string) (output string, err error) {
	failure := s.inJava(func(t *env.Thread) { output, err = s.Flights.Command(t, action, options) })
	return output, cmp.Or(failure, err)
}
