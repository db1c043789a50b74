package server

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"govm/attach/admit"
	"govm/attach/endpoint"
	"govm/attach/perfdata"
	"govm/internal/sigaction"
)

// Options say what a server offers. The zero value of each is HotSpot's default.
type Options struct {
	// PerfDisableSharedMem keeps the counters out of the file system.
	PerfDisableSharedMem bool
	// DisableAttachMechanism opens neither socket.
	DisableAttachMechanism bool
	// ReduceSignalUsage (-Xrs) leaves SIGQUIT to end the process.
	ReduceSignalUsage bool
	// Stdout gets the thread dump on SIGQUIT, and Stderr warnings. They default to the process's.
	Stdout, Stderr io.Writer
	// Tmp replaces /tmp, for tests.
	Tmp string
}

// Server answers the diagnostic tools for one VM.
type Server struct {
	service service
	options Options
	quit    chan os.Signal
	done    chan struct{}
	opening sync.WaitGroup
	grpc    grpcDoor
	files   atomic.Pointer[[]string]

	lock    sync.Mutex // guards what follows
	sockets []*socket
	closed  bool
	warned  string
}

// Start catches SIGQUIT and returns. The files and sockets are made in the background, and trouble
// with them is a warning: a program runs even if it cannot be inspected. Start adds the counter
// sun.rt.jvmCapabilities; the VM adds those that jps reads before it, and any others at any time.
func Start(vm VM, counters *perfdata.File, options Options) *Server {
	options.Tmp = cmp.Or(options.Tmp, endpoint.Tmp)
	options.Stdout = cmp.Or[io.Writer](options.Stdout, os.Stdout)
	options.Stderr = cmp.Or[io.Writer](options.Stderr, os.Stderr)
	gate := admit.New(admit.Limits{Server: "the VM", Connections: 256, Calls: 128, PerSecond: 2000})
	s := &Server{
		service: service{vm: vm, counters: counters, gate: gate},
		options: options,
		quit:    make(chan os.Signal, 1),
		done:    make(chan struct{}),
	}
	attachable := "0"
	if !options.DisableAttachMechanism {
		attachable = "1"
		s.grpc.service = &s.service
		s.sockets = []*socket{
			{
				path: filepath.Join(options.Tmp, endpoint.GRPCSocket(os.Geteuid(), os.Getpid())), private: true,
				gate: gate, serve: s.grpc.serve,
			},
			{
				path: filepath.Join(options.Tmp, endpoint.AttachSocket(os.Getpid())), gate: gate,
				serve: s.service.serveAttach, refuse: refuseAttach,
			},
		}
	}
	counters.ConstantString("sun.rt.jvmCapabilities", attachable+strings.Repeat("0", 63))
	if !options.ReduceSignalUsage {
		signal.Notify(s.quit, unix.SIGQUIT)
	} else if !signal.Ignored(unix.SIGQUIT) {
		sigaction.Action{}.Set(unix.SIGQUIT) // Go would take it for a crash
	}
	s.opening.Add(1)
	go s.run()
	return s
}

// AwaitFiles returns once the tools can find the VM, or the attempt to let them has failed.
func (s *Server) AwaitFiles() { s.opening.Wait() }

// Close removes the server's files and ends its connections. It does not wait for calls into the VM.
// SIGQUIT stays caught, so that a late one does not change the exit status.
func (s *Server) Close() error {
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.closed {
		return nil
	}
	s.closed = true
	close(s.done)
	for _, socket := range s.sockets {
		socket.close()
	}
	s.grpc.stop()
	return s.service.counters.Close()
}

// Files lists the files that the server, which may be nil, has made. It neither locks nor allocates.
func (s *Server) Files() []string {
	if s == nil || s.files.Load() == nil {
		return nil
	}
	return *s.files.Load()
}

func (s *Server) run() {
	if err := mapMarker(); err != nil {
		s.warn(fmt.Errorf("tools will not recognise this VM: %w", err))
	}
	s.makeFiles()
	s.opening.Done()
	go s.keepFiles()
	for {
		select {
		case <-s.done:
			return
		case <-s.quit:
			s.onQuit()
		}
	}
}

func mapMarker() error {
	fd, err := unix.MemfdCreate(endpoint.Marker, unix.MFD_CLOEXEC)
	if err != nil {
		return err
	}
	_, err = unix.Mmap(fd, 0, 1, unix.PROT_NONE, unix.MAP_PRIVATE)
	return errors.Join(err, unix.Close(fd))
}

// makeFiles creates whichever of the server's files is missing, and returns the paths of those that exist.
func (s *Server) makeFiles() (paths []string) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.closed {
		return nil
	}
	var failures []string
	note := func(path string, err error) {
		if err != nil {
			failures = append(failures, err.Error())
		} else {
			paths = append(paths, path)
		}
	}
	for _, socket := range s.sockets {
		note(socket.path, socket.open())
	}
	if !s.options.PerfDisableSharedMem {
		note(s.service.counters.Publish(s.options.Tmp))
	}
	if warning := strings.Join(failures, "; "); warning != s.warned && warning != "" {
		s.warned = warning
		s.warn(errors.New(warning))
	}
	s.files.Store(&paths)
	return paths
}

func (s *Server) warn(err error) { fmt.Fprintf(s.options.Stderr, "govmd: warning: %v\n", err) }

// onQuit takes the signal as the JDK's request to attach if its trigger file is there, and else prints the threads.
func (s *Server) onQuit() {
	if !s.options.DisableAttachMechanism && s.triggered() {
		s.makeFiles()
		return
	}
	text, err := s.service.dataDump()
	if err != nil {
		s.warn(fmt.Errorf("no thread dump: %w", err))
	}
	_, _ = s.options.Stdout.Write(text)
}

func (s *Server) triggered() bool {
	for _, folder := range []string{".", s.options.Tmp} {
		info, err := os.Lstat(filepath.Join(folder, endpoint.Trigger(os.Getpid())))
		if err == nil && trusted(endpoint.Owner(info)) {
			return true
		}
	}
	return false
}

func trusted(uid int) bool { return uid == 0 || uid == os.Geteuid() }
