//go:build ignore

// Generate stands in for protoc, so that Go is all that a build machine needs.
package main

import (
	"bytes"
	"context"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/bufbuild/protocompile"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/types/pluginpb"
)

func main() {
	compiler := protocompile.Compiler{
		Resolver:       &protocompile.SourceResolver{},
		SourceInfoMode: protocompile.SourceInfoStandard,
	}
	files, err := compiler.Compile(context.Background(), os.Args[1:]...)
	check(err)
	request := &pluginpb.CodeGeneratorRequest{FileToGenerate: os.Args[1:], Parameter: proto.String("module=govm/proto")}
	for _, file := range files {
		request.ProtoFile = append(request.ProtoFile, protodesc.ToFileDescriptorProto(file))
	}
	input, err := proto.Marshal(request)
	check(err)
	for _, name := range []string{"protoc-gen-go", "protoc-gen-go-grpc"} {
		plugin := exec.Command("go", "tool", "-modfile=tools.mod", name)
		plugin.Stdin, plugin.Stderr = bytes.NewReader(input), os.Stderr
		output, err := plugin.Output()
		check(err)
		var response pluginpb.CodeGeneratorResponse
		check(proto.Unmarshal(output, &response))
		if response.Error != nil {
			log.Fatal(response.GetError())
		}
		for _, file := range response.File {
			check(os.MkdirAll(filepath.Dir(file.GetName()), 0o755))
			check(os.WriteFile(file.GetName(), []byte(file.GetContent()), 0o644))
		}
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
