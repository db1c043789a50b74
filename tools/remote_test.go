package tools

import (
	"bytes"
	"crypto/tls"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"govm/attach"
	"govm/attach/mtls"
	"govm/internal/must"
	"govm/internal/need"
	pb "govm/proto/govmv1"
	"govm/proto/govmv1/rpc"
)

const examples = "../examples/gojstatd/"

// certificate makes a folder as the manual says to.
func certificate(t *testing.T, authority, role string, names ...string) string {
	need.Program(t, "openssl", "openssl")
	folder := filepath.Join(t.TempDir(), "with space")
	args := append([]string{authority, role, folder}, names...)
	output, err := exec.Command(examples+"make-certificate.sh", args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return folder
}

// daemon is a gojstatd on loopback, with a client that it admits.
type daemon struct {
	*subject
	grpc, metrics             string
	authority, server, client string
}

func startDaemon(t *testing.T, options ...string) *daemon {
	return startDaemonUnder(t, nil, options...)
}

func startDaemonUnder(t *testing.T, wrapper []string, options ...string) *daemon {
	d := &daemon{authority: t.TempDir()}
	d.server = certificate(t, d.authority, "server", "localhost", "127.0.0.1")
	d.client = certificate(t, d.authority, "client", "operator")
	own := []string{kit + "/gojstatd", "-tls", d.server, "-listen", "0", "-metrics", ":0"}
	words := slices.Concat(wrapper, own, options)
	d.subject = launch(t, exec.Command(words[0], words[1:]...))
	t.Cleanup(func() { _ = d.Process.Kill() })
	d.grpc = d.logs(`serving gRPC" address=(127\.0\.0\.1:\d+)`)
	d.metrics = d.logs(`serving metrics" address=(127\.0\.0\.1:\d+)`)
	return d
}

// logs reads on to a line that matches, and returns its last group.
func (d *daemon) logs(pattern string) string {
	d.t.Helper()
	defer time.AfterFunc(30*time.Second, func() { _ = d.Process.Kill() }).Stop()
	for seen := ""; ; {
		line, err := d.out.ReadString('\n')
		if found := regexp.MustCompile(pattern).FindStringSubmatch(line); found != nil {
			return found[len(found)-1]
		}
		seen += line
		if err != nil {
			d.t.Fatalf("no %s in the log:\n%s", pattern, seen)
		}
	}
}

// tool is a command in which HOST stands for the daemon.
func (d *daemon) tool(s *subject, line string) *exec.Cmd {
	cmd := s.tool(strings.ReplaceAll(line, "HOST", d.grpc))
	cmd.Env = append(os.Environ(), mtls.FolderVariable+"="+d.client)
	return cmd
}

func (d *daemon) prints(s *subject, line, pattern string) string {
	s.t.Helper()
	stdout := s.finish(d.tool(s, line), 0).stdout
	s.matches(stdout, pattern)
	return stdout
}

func (d *daemon) fails(s *subject, line, pattern string) {
	s.t.Helper()
	s.matches(s.finish(d.tool(s, line), 1).stderr, pattern)
}

func TestRemoteToolsPrintWhatLocalOnesDo(t *testing.T) {
	onBoth(t, func(t *testing.T, vm launcher) {
		s, d := start(t, vm()), startDaemon(t, "-allow", "properties,gc,dumps,flags")
		for _, line := range []string{
			"gojinfo -flags", "gojinfo -flag MaxHeapSize", "gojstat -gccapacity", "gojmap -finalizerinfo",
		} {
			if here, there := s.prints(line+" PID", "."), d.prints(s, line+" PID@HOST", "."); here != there {
				t.Errorf("%s:\n%s\nand through gojstatd:\n%s", line, here, there)
			}
		}
		d.prints(s, "gojps -lmv HOST", `^PID (Subject one|demo.Fake one two) -Xmx64m`)
		d.prints(s, "gojcmd -l HOST", `^PID (Subject one|demo.Fake one two)`)
		d.prints(s, "gojstack -l -e PID@HOST", `Found (one|1) .*deadlock`)
		d.prints(s, "gojmap -histo:live PID@HOST", `(?s)^ num .* \[B.*^Total`)
		d.prints(s, "gojmap -heap PID@HOST", `^JVM version is \d`)
		d.prints(s, "gojinfo -sysprops PID@HOST", `^odd\\ key=`)
		d.prints(s, "gojstat -gc PID@HOST 20 3", `\A(.+\n){4}\z`)
		d.prints(s, "gojinfo -flag +HeapDumpOnOutOfMemoryError PID@HOST", `\A\z`)
		s.prints("gojinfo -flag HeapDumpOnOutOfMemoryError PID", `-XX:\+`)
		d.logs(`allowed request="setting HeapDumpOnOutOfMemoryError=1" pid=` + s.pid + ` .*CN=operator`)
		s.matches(s.finish(d.tool(s, "gojinfo -flag Nonesuch PID@HOST"), 1).stdout, `no such flag 'Nonesuch'`)
		s.matches(s.finish(d.tool(s, "gojcmd PID@HOST help Nonesuch"), 1).stdout, `^Help unavailable`)
		d.fails(s, "gojcmd PID@HOST GC.heap_dump x", `-allow all`)

		here := t.TempDir() + "/here.hprof.gz"
		d.prints(s, "gojmap -dump:gz=1,file="+here+" PID@HOST", `^Heap dump file created`)
		if output, err := exec.Command("gzip", "-t", here).CombinedOutput(); err != nil {
			t.Errorf("the dump is not whole: %v %s", err, output)
		}
		s.undisturbed()
	})
}

func TestTheDaemonIsReadOnlyByDefault(t *testing.T) {
	onBoth(t, func(t *testing.T, vm launcher) {
		s, d := start(t, vm("-Dpassword=hunter2")), startDaemon(t)
		for line, needed := range map[string]string{
			"gojps -m HOST": "properties", "gojinfo -sysprops PID@HOST": "properties",
			"gojcmd PID@HOST VM.command_line": "properties",
			"gojmap -dump:file=x PID@HOST":    "dumps",
			"gojmap -histo:live PID@HOST":     "gc", "gojcmd PID@HOST GC.run": "gc",
			"gojinfo -flag +HeapDumpOnOutOfMemoryError PID@HOST": "flags",
			"gojcmd PID@HOST ManagementAgent.start_local":        "all",
		} {
			d.fails(s, line, `does not allow .*: that takes -allow `+needed+`$`)
		}
		d.logs(`refused .*CN=operator`)
		s.prints("gojinfo -flag HeapDumpOnOutOfMemoryError PID", `-XX:-`)
		if left := must.Get(os.ReadDir(s.Dir)); len(left) > 0 {
			t.Errorf("left behind: %v", left)
		}
		for _, line := range []string{
			"gojps -l HOST", "gojcmd -l HOST", "gojcmd PID@HOST PerfCounter.print",
			"gojstat -snap -unsupported PID@HOST", "gojinfo -flags PID@HOST",
			"gojstack PID@HOST", "gojmap -histo PID@HOST", "gojmap -heap PID@HOST",
			"gojmap -clstats PID@HOST", "gojtop -once -d 0.1 PID@HOST",
		} {
			secrets := regexp.MustCompile(`hunter2|(Subject|Fake) one|class\.path`)
			if secret := secrets.FindString(d.prints(s, line, ".")); secret != "" {
				t.Errorf("%s shows %s", line, secret)
			}
		}
	})
}

func TestTheDaemonHidesFlagsThatHoldText(t *testing.T) {
	onBoth(t, func(t *testing.T, vm launcher) {
		s := start(t, vm("-XX:OnOutOfMemoryError=mail -p hunter2 ${TO}",
			"-XX:OnError=hunter2\nhunter2 hunter2 = hunter2",
			"-XX:ErrorFile=a\nhunter2 hunter2 = hunter2 -XX:+hunter2"))
		d := startDaemon(t, "-allow", "flags")
		d.prints(s, "gojinfo -flag HeapDumpPath=7654321 PID@HOST", `\A\z`)
		for line, want := range map[string]string{
			"gojinfo -flags PID@HOST":              `-XX:MaxHeapSize=\d+ `,
			"gojinfo -flags -format json PID@HOST": `MaxHeapSize`,
			"gojcmd PID@HOST VM.flags":             `-XX:HeapDumpPath=<hidden> `,
			"gojcmd PID@HOST VM.flags -all=true":   `HeapDumpPath += <hidden> `,
			"gojinfo -flag HeapDumpPath PID@HOST":  `^-XX:HeapDumpPath=<hidden>\n`,
			"gojinfo -flag MaxHeapSize PID@HOST":   `^-XX:MaxHeapSize=\d+\n`,
			"gojstat -snap -unsupported PID@HOST":  `.`,
			"gojmap -heap PID@HOST":                `.`,
		} {
			if output := d.prints(s, line, want); regexp.MustCompile(`hunter2|7654321`).MatchString(output) {
				t.Errorf("%s shows a secret:\n%s", line, output)
			}
		}
	})
}

// The calls that no tool makes, and a client that is no tool.
func TestTheDaemonsAPI(t *testing.T) {
	s, d := start(t, java()), startDaemon(t, "-allow", "dumps")
	t.Setenv(mtls.FolderVariable, d.client)
	config := must.Get(mtls.Client())
	dial := func(c credentials.TransportCredentials) rpc.DiagnosticsClient {
		conn := must.Get(grpc.NewClient(d.grpc, grpc.WithTransportCredentials(c)))
		t.Cleanup(func() { _ = conn.Close() })
		return rpc.NewDiagnosticsClient(conn)
	}
	client, ctx := dial(credentials.NewTLS(config)), metadata.AppendToOutgoingContext(t.Context(), attach.PIDKey, s.pid)
	info := must.Get(client.GetInfo(ctx, &rpc.GetInfoRequest{}))
	if info.JavaCommand != "Subject" || info.JavaVersion == "" || info.VmArguments != nil {
		t.Errorf("GetInfo: %v", info)
	}
	loaders := must.Get(client.GetClassLoaders(ctx, &rpc.GetClassLoadersRequest{})).Loaders
	isBoot := func(l *pb.ClassLoaders_Loader) bool { return l.ClassName == "" && l.Classes > 100 }
	if !slices.ContainsFunc(loaders, isBoot) {
		t.Errorf("no boot loader in %v", loaders)
	}
	want := func(what string, code codes.Code, err error) {
		if status.Code(err) != code {
			t.Errorf("%s: %v, want %v", what, err, code)
		}
	}
	_, err := client.GetInfo(t.Context(), &rpc.GetInfoRequest{})
	want("no pid", codes.InvalidArgument, err)
	_, err = must.Get(client.DumpHeap(ctx, &rpc.DumpHeapRequest{Path: s.Dir + "/dump"})).Recv()
	want("a dump into a file", codes.PermissionDenied, err)
	_, err = must.Get(client.Execute(ctx, &rpc.ExecuteRequest{Command: "help\nGC.run"})).Recv()
	want("two commands", codes.PermissionDenied, err)
	_, err = dial(insecure.NewCredentials()).GetInfo(ctx, &rpc.GetInfoRequest{})
	want("no TLS", codes.Unavailable, err)
	_, err = dial(credentials.NewTLS(&tls.Config{RootCAs: config.RootCAs})).GetInfo(ctx, &rpc.GetInfoRequest{})
	want("no certificate", codes.Unavailable, err)
	d.logs(`client didn't provide a certificate`)
}

func TestCertificates(t *testing.T) {
	t.Parallel()
	s, d := start(t, govmd()), startDaemon(t)
	own, stranger := d.client, certificate(t, t.TempDir(), "client", "stranger")
	d.client = stranger
	d.fails(s, "gojps HOST", `unknown authority`)
	must.Succeed(os.WriteFile(stranger+"/ca.crt", must.Get(os.ReadFile(own+"/ca.crt")), 0o600))
	d.fails(s, "gojps HOST", `no connection to gojstatd`)
	d.logs(`handshake failed.*unknown authority`)
	d.client = d.server
	d.fails(s, "gojps HOST", `no connection to gojstatd`)
	d.logs(`handshake failed.*incompatible key usage`)
	d.client = t.TempDir()
	d.fails(s, "gojstack PID@HOST", `needs mutual TLS.*ca.crt.*GOVM_TLS`)

	d.client = own
	for _, name := range []string{"/ca.crt", "/tls.crt", "/tls.key"} {
		withCRLF := bytes.ReplaceAll(must.Get(os.ReadFile(own+name)), []byte("\n"), []byte("\r\n"))
		must.Succeed(os.WriteFile(own+name, append([]byte("\ufeff"), withCRLF...), 0o600))
	}
	d.prints(s, "gojps HOST", `^PID Fake$`)

	renewed := certificate(t, d.authority, "server", "renewed")
	for _, name := range []string{"/tls.crt", "/tls.key"} {
		must.Succeed(os.Rename(renewed+name, d.server+name))
	}
	d.fails(s, "gojps HOST", `cannot validate certificate for 127.0.0.1`)
	named := d.tool(s, "gojps HOST")
	named.Env = append(named.Env, mtls.NameVariable+"=renewed")
	s.matches(s.finish(named, 0).stdout, `^PID Fake$`)
}

func TestRemoteFailures(t *testing.T) {
	t.Parallel()
	s := start(t, java())
	bystander := start(t, role("bystander"))
	d := startDaemon(t)
	d.fails(s, "gojstack 4999999@HOST", `^4999999@127.0.0.1:\d+: No such process$`)
	d.fails(bystander, "gojstack PID@HOST", `not a HotSpot or govmd`)
	bystander.undisturbed()
	s.stop()
	d.fails(s, "gojstack PID@HOST", `the process is stopped`)
	d.prints(s, "gojstat -gc PID@HOST", `S0C`)

	watcher := launch(t, d.tool(s, "gojstat -class PID@HOST 20"))
	must.Get(watcher.out.ReadString('\n'))
	s.end()
	if err := watcher.Wait(); err != nil {
		t.Errorf("gojstat at the VM's end: %v", err)
	}

	d.stop()
	d.fails(bystander, "gojstack -timeout 200ms PID@HOST", `no answer within 200ms$`)
	must.Succeed(d.Process.Signal(syscall.SIGCONT))
	must.Succeed(d.Process.Signal(syscall.SIGTERM))
	if err := d.Wait(); err != nil {
		t.Errorf("gojstatd after SIGTERM: %v", err)
	}
	d.fails(s, "gojps HOST", `no connection to gojstatd: .*refused`)
}

func TestBadDaemonCommandLines(t *testing.T) {
	s := &subject{Cmd: &exec.Cmd{}, t: t}
	for line, complaint := range map[string]string{
		"gojstatd -listen 0":         "never served without mutual TLS",
		"gojstatd -allow dumps":      "needs -tls",
		"gojstatd -metrics off":      "nothing to serve",
		"gojstatd -metrics here":     "HOST:PORT or a port",
		"gojstatd -tls /nonesuch":    "/nonesuch/ca.crt",
		"gojstatd -tls x -allow gcs": `not "gcs"`,
		"gojstack 1@":                "HOST:PORT must follow",
		"gojstack 1@localhost:x":     "not the HOST:PORT",
		"gojtop":                     "-once prints plain text",
		"gojtop -d 0":                "100ms or more",
		"gojtop 1 2":                 "one pid",
		"gojtop -once 4999999":       "4999999: no such JVM",
	} {
		s.fails(line, regexp.QuoteMeta(complaint))
	}
}

// With the examples' capabilities and a read-only /tmp of its own, gojstatd serves another user's HotSpot.
func TestTheExamplesGiveEnoughRights(t *testing.T) {
	needNamespaces(t)
	need.Program(t, "setpriv", "util-linux")
	t.Parallel()
	unit := string(must.Get(os.ReadFile(examples + "gojstatd.service")))
	daemonSet := string(must.Get(os.ReadFile(examples + "daemonset.yaml")))
	bounding := regexp.MustCompile(`CapabilityBoundingSet=(.*)`).FindStringSubmatch(unit)[1]
	capabilities := strings.Fields(strings.ReplaceAll(bounding, "CAP_", ""))
	if !strings.Contains(daemonSet, "add: ["+strings.Join(capabilities, ", ")+"]") {
		t.Errorf("the DaemonSet does not add %v", capabilities)
	}
	s := start(t, as(nobody, java()))
	d := startDaemonUnder(t, []string{
		"unshare", "-m", "sh", "-c", `mount -o remount,bind,ro /tmp && exec "$@"`, "sh",
		"setpriv", "--no-new-privs", "--bounding-set=-all,+" + strings.ToLower(strings.Join(capabilities, ",+")),
	}, "-allow", "dumps")
	d.prints(s, "gojps HOST", `^PID Subject$`)
	d.prints(s, "gojstack PID@HOST", `"left"`)
	d.prints(s, "gojmap -dump:file=- PID@HOST", `\AJAVA PROFILE`)
	s.undisturbed()
}

func TestSystemdAcceptsTheUnit(t *testing.T) {
	need.Program(t, "systemd-analyze", "systemd")
	t.Parallel()
	unit := t.TempDir() + "/gojstatd.service"
	example := must.Get(os.ReadFile(examples + "gojstatd.service"))
	text := bytes.ReplaceAll(example, []byte("ExecStart="), []byte("ExecStart="+kit+"/"))
	must.Succeed(os.WriteFile(unit, text, 0o644))
	output, err := exec.Command("systemd-analyze", "verify", unit).CombinedOutput()
	if err != nil || bytes.Contains(output, []byte("gojstatd")) {
		t.Errorf("%v\n%s", err, output)
	}
}
