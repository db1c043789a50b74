package server

import (
	"strings"
	"unicode/utf8"

	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// repairingCodec keeps one Java string with a lone surrogate from failing a whole answer: protobuf insists on UTF-8.
type repairingCodec struct{ encoding.CodecV2 }

func (c repairingCodec) Marshal(value any) (mem.BufferSlice, error) {
	data, err := c.CodecV2.Marshal(value)
	message, ok := value.(proto.Message)
	if err == nil || !ok {
		return data, err
	}
	if err := protorange.Range(message.ProtoReflect(), repairString); err != nil {
		return nil, err
	}
	return c.CodecV2.Marshal(value)
}

func repairString(path protopath.Values) error {
	last := path.Index(-1)
	text, ok := last.Value.Interface().(string)
	if !ok || utf8.ValidString(text) {
		return nil
	}
	repaired, parent := protoreflect.ValueOfString(strings.ToValidUTF8(text, "\ufffd")), path.Index(-2).Value
	if last.Step.Kind() == protopath.ListIndexStep {
		parent.List().Set(last.Step.ListIndex(), repaired)
	} else {
		parent.Message().Set(last.Step.FieldDescriptor(), repaired)
	}
	return nil
}
