package server

// gRPC's own package for reflection would do, but it brings in protodesc, whose initialisers take a twentieth of the
// time of Hello World. This serves the descriptors as they were compiled in.

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	reflection "google.golang.org/grpc/reflection/grpc_reflection_v1"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
)

type reflector struct {
	reflection.UnimplementedServerReflectionServer
	server *grpc.Server
}

func registerReflection(server *grpc.Server) {
	r := &reflector{server: server}
	reflection.RegisterServerReflectionServer(server, r)
	older := reflection.ServerReflection_ServiceDesc // which has the same messages
	older.ServiceName = olderReflection
	server.RegisterService(&older, r)
}

const olderReflection = "grpc.reflection.v1alpha.ServerReflection"

func (r *reflector) ServerReflectionInfo(stream reflection.ServerReflection_ServerReflectionInfoServer) error {
	for {
		request, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		response := &reflection.ServerReflectionResponse{ValidHost: request.GetHost(), OriginalRequest: request}
		if err := r.answer(request, response); err != nil {
			response.MessageResponse = &reflection.ServerReflectionResponse_ErrorResponse{
				ErrorResponse: &reflection.ErrorResponse{ErrorCode: int32(codes.NotFound), ErrorMessage: err.Error()},
			}
		}
		if err := stream.Send(response); err != nil {
			return err
		}
	}
}

func (r *reflector) answer(request *reflection.ServerReflectionRequest, to *reflection.ServerReflectionResponse) error {
	var found protoreflect.Descriptor
	var err error
	switch asked := request.GetMessageRequest().(type) {
	case *reflection.ServerReflectionRequest_ListServices:
		to.MessageResponse = &reflection.ServerReflectionResponse_ListServicesResponse{
			ListServicesResponse: r.services(),
		}
		return nil
	case *reflection.ServerReflectionRequest_AllExtensionNumbersOfType: // no message has any
		name := asked.AllExtensionNumbersOfType
		to.MessageResponse = &reflection.ServerReflectionResponse_AllExtensionNumbersResponse{
			AllExtensionNumbersResponse: &reflection.ExtensionNumberResponse{BaseTypeName: name},
		}
		_, err = protoregistry.GlobalFiles.FindDescriptorByName(protoreflect.FullName(name))
		return err
	case *reflection.ServerReflectionRequest_FileByFilename:
		found, err = protoregistry.GlobalFiles.FindFileByPath(asked.FileByFilename)
	case *reflection.ServerReflectionRequest_FileContainingSymbol:
		found, err = protoregistry.GlobalFiles.FindDescriptorByName(protoreflect.FullName(asked.FileContainingSymbol))
	default:
		err = protoregistry.NotFound
	}
	if err != nil {
		return err
	}
	files, err := encodeWithImports(found.ParentFile())
	to.MessageResponse = &reflection.ServerReflectionResponse_FileDescriptorResponse{
		FileDescriptorResponse: &reflection.FileDescriptorResponse{FileDescriptorProto: files},
	}
	return err
}

// services leaves out the older name of reflection, for which there is no descriptor.
func (r *reflector) services() *reflection.ListServiceResponse {
	list := new(reflection.ListServiceResponse)
	for _, name := range slices.Sorted(maps.Keys(r.server.GetServiceInfo())) {
		if name != olderReflection {
			list.Service = append(list.Service, &reflection.ServiceResponse{Name: name})
		}
	}
	return list
}

// encodeWithImports returns the FileDescriptorProto of a file, and then those of all that it needs.
func encodeWithImports(first protoreflect.FileDescriptor) (encoded [][]byte, err error) {
	for files := []protoreflect.FileDescriptor{first}; len(encoded) < len(files); {
		file := files[len(encoded)]
		for i := range file.Imports().Len() {
			if imported := file.Imports().Get(i).FileDescriptor; !slices.Contains(files, imported) {
				files = append(files, imported)
			}
		}
		descriptor, err := encodeFile(file)
		if err != nil {
			return nil, err
		}
		encoded = append(encoded, descriptor)
	}
	return encoded, nil
}

// encodeFile asks one of the file's generated messages, each of which has the file's descriptor in gzip.
func encodeFile(file protoreflect.FileDescriptor) ([]byte, error) {
	if file.Messages().Len() == 0 {
		return nil, fmt.Errorf("%s has no message", file.Path())
	}
	message, err := protoregistry.GlobalTypes.FindMessageByName(file.Messages().Get(0).FullName())
	if err != nil {
		return nil, err
	}
	generated, isGenerated := message.Zero().Interface().(interface{ Descriptor() ([]byte, []int) })
	if !isGenerated {
		return nil, fmt.Errorf("%s is not compiled in", file.Path())
	}
	compressed, _ := generated.Descriptor()
	reader, err := gzip.NewReader(bytes.NewReader(compressed))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(reader)
}
