// Package proto holds the .proto files of the govm.v1 API. The generated code is in govmv1 (the
// model) and govmv1/rpc (the service). The generators are pinned in tools.mod.
package proto

//go:generate go run -modfile=tools.mod generate.go govm/v1/model.proto govm/v1/profile.proto govm/v1/service.proto
