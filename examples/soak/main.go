// Command soak runs Tomcat and H2 on govmd under each collector in turn, under load on loopback, with an agent, a C
// library, a Flight Recording and redeployments, while every tool attaches in a loop. It checks each answer, and fails
// on an error, on a hang, on a finding of gojdoctor, and if memory, mappings, descriptors or threads keep growing.
// `make soak` runs it.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"govm/vmd/vmtest"
)

// soak is the settings, and the folder with the classes and certificates.
type soak struct {
	*vmtest.Workspace
	folder, classPath, flags string
	each                     time.Duration
	rate                     int
}

func main() {
	const debian = "/usr/share/java/"
	var s soak
	total := flag.Duration("time", 30*time.Minute, "how long to run, for all collectors together")
	collectors := flag.String("collectors", "Serial,ParNew,Parallel,ConcMarkSweep,G1,Z", "their names in -XX:+Use...GC")
	flag.IntVar(&s.rate, "rate", 600, "requests a second")
	flag.StringVar(&s.flags, "flags", "", "more options for govmd")
	flag.StringVar(&s.classPath, "jars",
		debian+"h2.jar:"+debian+"tomcat10-embed-core.jar:"+debian+"tomcat10-annotations-api.jar",
		"H2 and Tomcat; by default Debian's libh2-java, libtomcat10-embed-java and libtomcat10-java")
	flag.Parse()
	log.SetFlags(0)
	names := strings.Split(*collectors, ",")
	s.each = *total / time.Duration(len(names))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := s.run(ctx, names)
	stop()
	if err != nil {
		log.Fatal("soak: ", err)
	}
}

func (s *soak) run(ctx context.Context, collectors []string) error {
	if err := s.prepare(); err != nil {
		return err
	}
	fmt.Printf("JDK %s, %v for each collector. Each level is the median in the middle third, then in the last.\n\n",
		s.JDK.Version, s.each)
	fmt.Println("| Collector | Requests | Slowest | Tool runs | Memory, MB | Mappings | Descriptors | Threads |")
	fmt.Println("|---|--:|--:|--:|--:|--:|--:|--:|")
	var failures error
	for _, collector := range collectors {
		if err := s.round(ctx, collector); err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", collector, err))
		}
	}
	if failures != nil {
		return fmt.Errorf("%w\nThe logs are in %s", failures, s.folder)
	}
	return os.RemoveAll(s.folder)
}

func (s *soak) prepare() (err error) {
	for _, jar := range filepath.SplitList(s.classPath) {
		if _, err := os.Stat(jar); err != nil {
			return fmt.Errorf("%w; see -jars in -help", err)
		}
	}
	if s.Workspace, err = vmtest.Build(); err != nil {
		return err
	}
	if s.folder, err = os.MkdirTemp("", "soak"); err != nil {
		return err
	}
	const certify = "examples/gojstatd/make-certificate.sh"
	javac, headers := s.JDKTool("javac"), filepath.Join(s.JDK.Home, "include")
	for _, step := range [][]string{
		{javac, "-cp", s.classPath, "-d", s.path("classes"),
			"examples/soak/Shop.java", "examples/agent/Stamper.java", "examples/native/Checksum.java"},
		{javac, "-cp", s.classPath, "-d", s.path("catalogue/WEB-INF/classes"), "examples/soak/Catalogue.java"},
		{s.JDKTool("jar"), "cfm", s.path("stamper.jar"), "examples/agent/manifest.txt"},
		{"cc", "-shared", "-fPIC", "-I" + headers, "-I" + headers + "/linux",
			"-o", s.path("libchecksum.so"), "examples/native/checksum.c"},
		{certify, s.path("ca"), "server", s.path("server"), "127.0.0.1"},
		{certify, s.path("ca"), "client", s.path("client"), "soak"},
	} {
		if output, err := exec.Command(step[0], step[1:]...).CombinedOutput(); err != nil {
			return fmt.Errorf("%s: %w\n%s", step[0], err, output)
		}
	}
	s.Env = append(s.Env, "GOVM_TLS="+s.path("client"))
	return nil
}

func (s *soak) path(name string) string { return filepath.Join(s.folder, name) }

// round soaks one VM, and a gojstatd beside it.
func (s *soak) round(ctx context.Context, collector string) error {
	folder := s.path(collector)
	if err := os.Mkdir(folder, 0o755); err != nil {
		return err
	}
	// A heap that is all touched from the start takes no part in any growth.
	options := strings.Fields("-XX:+Use" + collector + "GC -Xms96m -Xmx96m -XX:+AlwaysPreTouch " +
		"-Xlog:gc*:file=gc.log -XX:StartFlightRecording=name=soak,settings=profile,maxsize=20m " + s.flags)
	options = append(options, "-javaagent:"+s.path("stamper.jar"), "-Djava.library.path="+s.folder,
		"-cp", s.path("classes")+":"+s.classPath, "Shop", strconv.Itoa(clients*accountsEach), s.path("catalogue"))
	vm, err := s.start(ctx, folder, "govmd", `(?m)^(\d+)\n`, options...)
	if err != nil {
		return err
	}
	defer vm.kill()
	relay, err := s.start(ctx, folder, "gojstatd", `gRPC" address=(\S+)(?s:.*)metrics" address=(\S+) `,
		"-tls", s.path("server"), "-allow", "all", "-listen", "127.0.0.1:0", "-metrics", "127.0.0.1:0")
	if err != nil {
		return err
	}
	defer relay.kill()

	end := time.Now().Add(s.each)
	group, ctx := errgroup.WithContext(ctx)
	var load load
	for id := range clients {
		group.Go(func() error { return load.run(ctx, "http://127.0.0.1:"+vm.announced[0], id, s.rate, end) })
	}
	tools := newTools(s, folder, vm, relay)
	group.Go(func() error { return tools.run(ctx, end) })
	if err := group.Wait(); err != nil {
		return errors.Join(err, vm.complaints())
	}
	fmt.Printf("| %s | %d | %v | %d | %s |\n",
		collector, load.requests, load.slowest.Round(time.Millisecond), tools.runs, vm.levels)
	samples := os.WriteFile(filepath.Join(folder, "levels.txt"), fmt.Appendln(nil, [4][]int(vm.levels)), 0o644)
	return errors.Join(samples, vm.levels.judge("govmd"), relay.levels.judge("gojstatd"), vm.finish())
}
