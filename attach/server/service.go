package server

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
	"weak"

	"govm/attach/admit"
	"govm/attach/perfdata"
	"govm/attach/report"
	"govm/attach/resident"
	pb "govm/proto/govmv1"
)

// service holds the operations that both protocols share.
type service struct {
	vm       VM
	counters *perfdata.File
	gate     *admit.Gate
	// spare is the last large answer, until Go collects it. A sync.Pool would miss: it has a slot for each processor.
	spare atomic.Pointer[weak.Pointer[[]byte]]
	// baseline is that of VM.native_memory.
	baseline atomic.Pointer[resident.Usage]
}

// The kinds of refusal to set a flag, in HotSpot's words.
var (
	errNoFlag    = errors.New("does not exist")
	errFixedFlag = errors.New("cannot be changed")
)

func (s *service) threads(synchronizers, extended bool) (*pb.ThreadDump, error) {
	dump, err := s.vm.Threads(synchronizers)
	if err != nil {
		return nil, err
	}
	info := s.vm.Info()
	dump.TimeMs, dump.Vm = time.Now().UnixMilli(), fmt.Sprintf("%s (%s %s)", info.Name, info.Version, info.Mode)
	if !extended {
		for _, thread := range dump.Threads {
			thread.AllocatedBytes, thread.DefinedClasses = nil, nil
		}
	}
	return dump, nil
}

func (s *service) threadText(synchronizers, extended bool) ([]byte, error) {
	dump, err := s.threads(synchronizers, extended)
	if err != nil {
		return nil, err
	}
	var buffer []byte
	if slot := s.spare.Swap(nil); slot != nil {
		if spare := slot.Value(); spare != nil {
			buffer = *spare
		}
	}
	return report.AppendThreads(buffer, dump, synchronizers), nil
}

// recycle takes back an answer that has been sent. Without that, dumps of thousands of threads start Go's collector
// every few calls, and it has as many stacks to scan.
func (s *service) recycle(answer []byte) {
	if cap(answer) > chunkSize {
		s.spare.Store(new(weak.Make(new(answer[:0]))))
	}
}

// dataDump is the text that SIGQUIT prints.
func (s *service) dataDump() ([]byte, error) {
	locks := s.flag("PrintConcurrentLocks").GetValue() == "true"
	extended := s.flag("PrintExtendedThreadInfo").GetValue() == "true"
	text, err := s.threadText(locks, extended)
	if err != nil {
		return nil, err
	}
	heap, err := s.vm.Heap()
	if err != nil {
		return text, err
	}
	if err := s.vm.RequestDataDump(); err != nil {
		return text, err
	}
	text = fmt.Appendf(text, "Heap\n%s\n", report.HeapInfo(heap))
	if s.flag("PrintClassHistogram").GetValue() != "true" {
		return text, nil
	}
	histogram, err := s.histogramText(true)
	return append(text, histogram...), err
}

func (s *service) histogram(live bool) (*pb.Histogram, error) {
	histogram, err := s.vm.Histogram(live)
	if err == nil {
		report.SortHistogram(histogram)
	}
	return histogram, err
}

func (s *service) histogramText(live bool) ([]byte, error) {
	return rendered(report.Histogram)(s.histogram(live))
}

// rendered applies a renderer to the result of an operation, if it succeeded.
func rendered[M any](render func(M) []byte) func(M, error) ([]byte, error) {
	return func(message M, err error) ([]byte, error) {
		if err != nil {
			return nil, err
		}
		return render(message), nil
	}
}

func (s *service) properties() (*pb.Properties, error) { return dated(s.vm.Properties()) }

func dated(properties *pb.Properties, err error) (*pb.Properties, error) {
	if err == nil {
		properties.Date = time.Now().Format(report.PropertiesDate)
	}
	return properties, err
}

func (s *service) flags() []*pb.Flag {
	flags := s.vm.Flags()
	slices.SortFunc(flags, func(a, b *pb.Flag) int { return strings.Compare(a.Name, b.Name) })
	return flags
}

func (s *service) flag(name string) *pb.Flag {
	for _, flag := range s.vm.Flags() {
		if flag.Name == name {
			return flag
		}
	}
	return nil
}

func (s *service) setFlag(name, value string) error {
	flag := s.flag(name)
	switch {
	case flag == nil:
		return fmt.Errorf("flag %s %w", name, errNoFlag)
	case !flag.Manageable:
		return fmt.Errorf("flag '%s' %w", name, errFixedFlag)
	}
	var err error
	var want string
	switch flag.Type {
	case "ccstr", "ccstrlist":
	case "bool":
		var on bool
		on, err = strconv.ParseBool(value)
		value, want = strconv.FormatBool(on), "a boolean (1/0 or true/false)"
	case "double":
		_, err = strconv.ParseFloat(value, 64)
		want = "a number"
	case "int", "intx":
		_, err = strconv.ParseInt(value, 10, 64)
		want = "an integer"
	default:
		_, err = strconv.ParseUint(value, 10, 64)
		want = "an unsigned integer"
	}
	if err != nil {
		return errors.New("flag value must be " + want)
	}
	return s.vm.SetFlag(name, value)
}
