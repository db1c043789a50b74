package server

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	reflection "google.golang.org/grpc/reflection/grpc_reflection_v1"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/types/descriptorpb"

	"govm/attach/endpoint"
	"govm/attach/fakevm"
	"govm/internal/must"
	"govm/proto/govmv1/rpc"
)

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for began := time.Now(); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Since(began) > 30*time.Second {
			t.Fatal("never: " + what)
		}
	}
}

type rig struct {
	*Server
	rpc.DiagnosticsClient
	vm   *fakevm.VM
	tmp  string
	conn *grpc.ClientConn
}

func start(t *testing.T, dumpSize int) *rig {
	folder := must.Get(os.MkdirTemp("", "s")) //nolint:usetesting // a socket's path must be short
	r := &rig{vm: must.Get(fakevm.New()), tmp: folder}
	r.vm.DumpSize = dumpSize
	r.Server = Start(r.vm, r.vm.Counters, Options{Tmp: r.tmp, ReduceSignalUsage: true})
	eventually(t, "three files", func() bool { return len(r.files()) == 3 })
	r.conn = must.Get(grpc.NewClient("unix://"+filepath.Join(r.tmp, endpoint.GRPCSocket(os.Geteuid(), os.Getpid())),
		grpc.WithTransportCredentials(insecure.NewCredentials())))
	r.DiagnosticsClient = rpc.NewDiagnosticsClient(r.conn)
	t.Cleanup(func() {
		if err := errors.Join(r.conn.Close(), r.Close(), os.RemoveAll(r.tmp)); err != nil {
			t.Error(err)
		}
	})
	return r
}

func (r *rig) files() []string {
	return append(must.Get(filepath.Glob(r.tmp+"/*/*")), must.Get(filepath.Glob(r.tmp+"/.java_pid*"))...)
}

func (r *rig) attach(request string) string {
	conn := must.Get(net.Dial("unix", filepath.Join(r.tmp, endpoint.AttachSocket(os.Getpid()))))
	defer conn.Close()
	_, _ = io.WriteString(conn, strings.ReplaceAll(request, "|", "\x00")) // a refusal may come first
	answer, _ := io.ReadAll(conn)
	return string(answer)
}

func TestFilesArePrivateComeBackAndGoAtClose(t *testing.T) {
	r := start(t, 0)
	for _, path := range append(r.files(), must.Get(filepath.Glob(r.tmp+"/govm_*"))...) {
		if mode := must.Get(os.Stat(path)).Mode(); mode.Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, mode)
		}
	}
	for range 2 { // before the watch starts, and after
		for _, path := range r.files() {
			_ = os.Remove(path)
		}
		eventually(t, "the files are back", func() bool { return len(r.files()) == 3 })
	}
	if info, err := r.GetInfo(t.Context(), &rpc.GetInfoRequest{}); info.GetName() != "Fake VM" {
		t.Errorf("got %v, %v", info, err)
	}
	if err := r.Close(); err != nil || len(r.files()) != 0 {
		t.Errorf("Close left %v, %v", r.files(), err)
	}
}

func TestAttachProtocol(t *testing.T) {
	r := start(t, 4096)
	dump := filepath.Join(t.TempDir(), "a b")
	for _, test := range [][2]string{
		{"2|", `^101\n$`},
		{"1|getversion|options|||", `^-1\nOperation getversion not recognized!`},
		{"1|printflag|MaxHeapSize|||", `^0\n-XX:MaxHeapSize=67108864\n$`},
		{"1|printflag|X|||", `^0\nno such flag 'X'\n$`},
		{"1|setflag|MaxHeapSize|1||", `^-1\nflag 'MaxHeapSize' cannot be changed`},
		{"1|setflag|X|1||", `^-1\nflag X does not exist`},
		{"1|setflag|MinHeapFreeRatio|-1||", `^-1\nflag value must be an unsigned integer`},
		{"1|setflag|HeapDumpOnOutOfMemoryError|1||", `^0\n$`},
		{"1|jcmd|VM.flags|||", `^0\n-XX:\+HeapDumpOnOutOfMemoryError -XX:MaxHeapSize=67108864 \n$`},
		{"1|threaddump|-e -l|||", `(?s)allocated=200K .*- None.*Found 1 deadlock`},
		{"1|inspectheap|-all|||", `(?s)   1: +10 +4000  \[B \(java.base@17.0.1\)\n   2: +5 .*Total +15 +4080\n$`},
		{"1|properties||||", `\nodd\\ key=a\\:b\\n\\u00E9\n`},
		{"1|jcmd|VM.start_java_debugging|||", `^0\nDebugging has been started`},
		{"1|load|x|true||", `^-1\nx was not loaded\n$`},
		{"1|load|instrument|false|a.jar|", `^0\nreturn code: 5\n$`},
		{"1|jcmd|JVMTI.agent_load a.jar b=c|||", `^0\nreturn code: 9\n$`},
		{"1|jcmd|JVMTI.agent_load /x.so|||", `^0\n/x.so was not loaded\n$`},
		{"1|dumpheap|" + dump + "|-live|10|", `^-1\nInvalid compression level`},
		{
			`1|jcmd|GC.heap_dump -all "` + dump + `"|||`,
			`^0\nDumping heap to .*a b ...\nHeap dump file created \[4096 bytes in \d+\.\d{3} secs\]\n$`,
		},
		{"1|dumpheap|" + dump + "|-live||", `^0\n.*\nUnable to create .*: File exists\n$`},
		{`1|jcmd|GC.heap_dump -overwrite -gz=1 filename='` + dump + `'|||`, `created \[\d\d bytes`},
		{"1|jcmd|GC.heap_dump|||", `^-1\njava.lang.IllegalArgumentException: The argument 'filename' is mandatory`},
		{"1|jcmd|GC.run now|||", `^-1\n.*should be empty`},
		{"1|jcmd|Thread.print -x|||", `^-1\n.*Unknown argument '-x'`},
		{"1|jcmd|Thread.print -l=maybe|||", `^-1\n.*Boolean parsing error`},
		{"1|jcmd|No.such|||", `^-1\njava.lang.IllegalArgumentException: Unknown diagnostic command\n$`},
		{"1|jcmd|VM.set_flag MaxHeapSize 1|||", `^0\nonly 'writeable' flags can be set\n$`},
		{
			"1|jcmd|ManagementAgent.start jmxremote.ssl=false jmxremote.port='9'|||",
			`^0\nstart com.sun.management.jmxremote.port=9,com.sun.management.jmxremote.ssl=false\n$`,
		},
		{"1|jcmd|VM.native_memory summary scale=MB|||", `Java Heap \(reserved=64MB, committed=8MB\)\n$`},
		{"1|jcmd|VM.native_memory summary.diff|||", `^0\nNo baseline for comparison\n$`},
		{"1|jcmd|VM.version\nVM.uptime|||", `^0\nFake VM version 1.0\nJDK 17.0.1\n\d+\.\d{3} s\n$`},
	} {
		if got := r.attach(test[0]); !regexp.MustCompile(test[1]).MatchString(got) {
			t.Errorf("%s gave %q, want %s", test[0], got, test[1])
		}
	}
}

func TestEveryCommandRunsAndIsInHelpAndTheManual(t *testing.T) {
	r, manual := start(t, 0), string(must.Get(os.ReadFile("../../docs/gojcmd.md")))
	for _, c := range commands() {
		help := r.attach("1|jcmd|help " + c.Name + "|||")
		if !strings.Contains(help, "Syntax : "+c.Name) || !strings.Contains(manual, "| `"+c.Name) {
			t.Errorf("%s is missing from the manual or from %q", c.Name, help)
		}
		if answer := r.attach("1|jcmd|" + c.Name + "|||"); answer[0] != '0' && !c.Parameters[0].Required {
			t.Errorf("%s: %q", c.Name, answer)
		}
	}
}

func TestStatusCodes(t *testing.T) {
	r := start(t, 0)
	for _, test := range []struct {
		name, value string
		want        codes.Code
	}{
		{"X", "1", codes.NotFound},
		{"MaxHeapSize", "1", codes.FailedPrecondition},
		{"MinHeapFreeRatio", "101", codes.InvalidArgument},
		{"MinHeapFreeRatio", "9", codes.OK},
	} {
		_, err := r.SetFlag(t.Context(), &rpc.SetFlagRequest{Name: test.name, Value: test.value})
		if status.Code(err) != test.want {
			t.Errorf("%v: %v", test, err)
		}
	}
}

func TestThreadsComeWithDeadlocksAndValidNames(t *testing.T) {
	dump := must.Get(start(t, 0).GetThreads(t.Context(), &rpc.GetThreadsRequest{}))
	if len(dump.Deadlocks) != 1 || dump.Threads[0].Name != "lone \ufffd" || dump.Threads[1].AllocatedBytes != nil {
		t.Errorf("got %v", dump)
	}
}

func TestReflection(t *testing.T) {
	conn := start(t, 0).conn
	for _, version := range []string{"v1", "v1alpha"} {
		stream := must.Get(conn.NewStream(t.Context(), &reflection.ServerReflection_ServiceDesc.Streams[0],
			"/grpc.reflection."+version+".ServerReflection/ServerReflectionInfo"))
		ask := func(question string) *reflection.ServerReflectionResponse {
			request, response := new(reflection.ServerReflectionRequest), new(reflection.ServerReflectionResponse)
			err := errors.Join(prototext.Unmarshal([]byte(question), request),
				stream.SendMsg(request), stream.RecvMsg(response))
			if err != nil {
				t.Fatal(err)
			}
			return response
		}
		if answer := ask(`list_services: ""`).String(); !strings.Contains(answer, "govm.v1.Diagnostics") {
			t.Error(answer)
		}
		for _, question := range []string{
			`file_containing_symbol: "govm.v1.Diagnostics.GetThreads"`, `file_by_filename: "govm/v1/service.proto"`,
		} {
			var set descriptorpb.FileDescriptorSet
			for _, encoded := range ask(question).GetFileDescriptorResponse().GetFileDescriptorProto() {
				set.File = append(set.File, new(descriptorpb.FileDescriptorProto))
				_ = proto.Unmarshal(encoded, set.File[len(set.File)-1]) // NewFiles refuses an empty one
			}
			if _, err := must.Get(protodesc.NewFiles(&set)).FindDescriptorByName("govm.v1.Diagnostics"); err != nil {
				t.Errorf("%s: %v", question, err)
			}
		}
		if answer := ask(`file_containing_symbol: "absent"`); answer.GetErrorResponse() == nil {
			t.Error(answer)
		}
	}
}

func TestCountersStream(t *testing.T) {
	request := &rpc.WatchCountersRequest{IntervalMs: 1, Count: 3, Prefixes: []string{"sun.os."}}
	stream := must.Get(start(t, 0).WatchCounters(t.Context(), request))
	for range 3 {
		if sample := must.Get(stream.Recv()); len(sample.Counters) != 1 || sample.Counters[0].GetNumber() != 1e9 {
			t.Errorf("got %v", sample)
		}
	}
	if _, err := stream.Recv(); !errors.Is(err, io.EOF) {
		t.Errorf("after the count: %v", err)
	}
}

func TestAStalledClientNeitherStopsTheVMNorFillsMemory(t *testing.T) {
	const size = 128 << 20
	r := start(t, size)
	stream := must.Get(r.DumpHeap(t.Context(), &rpc.DumpHeapRequest{}))
	eventually(t, "the VM resumes", func() bool { return r.vm.Dumps.Load() == 1 })
	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	if memory.HeapAlloc > size/4 {
		t.Errorf("%d MB are in memory", memory.HeapAlloc>>20)
	}
	want, write := io.Pipe()
	go func() { write.CloseWithError(fakevm.WriteDump(write, size)) }()
	for piece, err := stream.Recv(); !errors.Is(err, io.EOF); piece, err = stream.Recv() {
		expected := make([]byte, len(must.Get(piece, err).Data))
		must.Get(io.ReadFull(want, expected))
		if !bytes.Equal(piece.Data, expected) {
			t.Fatalf("wrong data before byte %d", piece.Size)
		}
	}
	if rest := must.Get(io.ReadAll(want)); len(rest) != 0 {
		t.Errorf("%d bytes are missing", len(rest))
	}
}

func TestADeadClientEndsTheDump(t *testing.T) {
	r, folder := start(t, 1<<40), t.TempDir()
	for i, request := range []*rpc.DumpHeapRequest{{}, {Path: folder + "/dump", GzipLevel: 9}} {
		ctx, die := context.WithCancel(t.Context())
		must.Get(must.Get(r.DumpHeap(ctx, request)).Recv())
		die()
		eventually(t, "the VM resumes", func() bool { return int(r.vm.Dumps.Load()) == i+1 })
	}
	if left := must.Get(os.ReadDir(folder)); len(left) != 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestDumpToFileCompresses(t *testing.T) {
	path := filepath.Join(t.TempDir(), "dump.gz")
	var said, want bytes.Buffer
	produce := func(w io.Writer) error { return fakevm.WriteDump(w, 1<<20) }
	err := errors.Join(DumpToFile(&said, path, 1, produce), produce(&want))
	if err != nil || !strings.Contains(said.String(), "file created") {
		t.Fatal(err, said.String())
	}
	packed := must.Get(os.ReadFile(path))
	got := must.Get(io.ReadAll(must.Get(gzip.NewReader(bytes.NewReader(packed)))))
	if !bytes.Equal(got, want.Bytes()) {
		t.Error("the dump differs")
	}
}

func FuzzParseCommand(f *testing.F) {
	f.Add(`GC.heap_dump -gz=1 -all=true "a b"`)
	f.Add(`VM.set_flag HeapDumpPath ''`)
	f.Fuzz(func(t *testing.T, line string) {
		if c, args, err := parseCommand(line); err == nil && len(args) > len(c.Parameters) {
			t.Errorf("%s takes %v", c.Name, args)
		}
	})
}
