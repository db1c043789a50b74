package attach

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"govm/attach/discover"
	"govm/attach/report"
	"govm/attach/threaddump"
	pb "govm/proto/govmv1"
)

// hotspot speaks the attach protocol, with one connection for each request.
type hotspot struct{ *discover.Process }

const (
	// maxArgument is the limit of the protocol's version 1.
	maxArgument = 1024
	// maxAnswer bounds what is read into memory. A dump of 100,000 deep threads fits.
	maxAnswer = 1 << 30
)

func (h *hotspot) Close() error { return nil }

// encode uses version 1, which all releases speak, unless an argument needs version 2.
func (h *hotspot) encode(ctx context.Context, operation string, args []string) (string, error) {
	if strings.Contains(strings.Join(args, ""), "\x00") {
		return "", errors.New("an argument contains a NUL character")
	}
	if !slices.ContainsFunc(args, func(arg string) bool { return len(arg) > maxArgument }) {
		var three [3]string
		copy(three[:], args)
		return "1\x00" + operation + "\x00" + strings.Join(three[:], "\x00") + "\x00", nil
	}
	if version, _ := h.ask(ctx, "getversion"); !strings.HasPrefix(version, "2") {
		return "", fmt.Errorf("this VM takes no command or path of more than %d bytes", maxArgument)
	}
	body := operation + "\x00" + strings.Join(args, "\x00") + "\x00"
	return "2\x00" + strconv.Itoa(len(body)) + "\x00" + body, nil
}

// request hands the answer's text to read, if its status is success.
func (h *hotspot) request(
	ctx context.Context, read func(*bufio.Reader) error, operation string, args ...string,
) (err error) {
	encoded, err := h.encode(ctx, operation, args)
	if err != nil {
		return err
	}
	conn, err := h.connect(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	defer func() {
		if err != nil {
			err = cmp.Or(context.Cause(ctx), err)
		}
	}()
	_, _ = io.WriteString(conn, encoded) // a VM that hangs up shows in the answer
	answer := bufio.NewReaderSize(conn, 32<<10)
	status, err := answer.ReadSlice('\n')
	if err != nil {
		return fmt.Errorf("the VM hung up without an answer: it has ended, or it admits only uid %d with gid %d",
			h.UID, h.GID)
	}
	if code := strings.TrimSpace(string(status)); code != "0" {
		reason, _ := io.ReadAll(io.LimitReader(answer, 64<<10))
		return errors.New(cmp.Or(strings.TrimSpace(string(reason)), "the VM answered with status "+strconv.Quote(code)))
	}
	return read(answer)
}

func (h *hotspot) ask(ctx context.Context, operation string, args ...string) (string, error) {
	var text strings.Builder
	err := h.request(ctx, func(answer *bufio.Reader) error {
		size, err := io.Copy(&text, io.LimitReader(answer, maxAnswer))
		if size == maxAnswer {
			return fmt.Errorf("the answer is longer than %d bytes", maxAnswer)
		}
		return cmp.Or(err, h.checkSurvived())
	}, operation, args...)
	return text.String(), err
}

// checkSurvived is for an answer with no mark of its end. A VM that dies closes the connection as one that has
// finished does, but the kernel has marked the process by then.
func (h *hotspot) checkSurvived() error {
	if h.IsEnding() {
		return errEnded
	}
	return nil
}

// parsed applies a parser to an answer, if there is one.
func parsed[M any](parse func(string) (M, error)) func(string, error) (M, error) {
	return func(text string, err error) (message M, _ error) {
		if err != nil {
			return message, err
		}
		return parse(text)
	}
}

func liveOrAll(live bool) string {
	if live {
		return "-live"
	}
	return "-all"
}

// threadFlags leaves out -e for HotSpot 8, which has none and would miss a -l beside it.
func (h *hotspot) threadFlags(options ThreadOptions) string {
	version := countersOf(h.Process)["java.property.java.version"].GetText()
	options.Extended = options.Extended && !strings.HasPrefix(version, "1.")
	return options.String()
}

func (h *hotspot) Threads(ctx context.Context, options ThreadOptions) (*pb.ThreadDump, error) {
	return parsed(threaddump.Parse)(h.ask(ctx, "threaddump", h.threadFlags(options)))
}

func (h *hotspot) PrintThreads(ctx context.Context, w io.Writer, options ThreadOptions) error {
	copyDump := func(answer *bufio.Reader) error { return copyComplete(w, answer, "\nJNI global ref") }
	return h.request(ctx, copyDump, "threaddump", h.threadFlags(options))
}

func (h *hotspot) Histogram(ctx context.Context, options HistogramOptions) (*pb.Histogram, error) {
	var text strings.Builder
	err := h.PrintHistogram(ctx, &text, options)
	return parsed(report.ParseHistogram)(text.String(), err)
}

func (h *hotspot) PrintHistogram(ctx context.Context, w io.Writer, options HistogramOptions) error {
	return h.request(ctx, func(answer *bufio.Reader) error {
		// The rows are alike in all releases, and the header is not.
		var header string
		for !strings.HasSuffix(header, "-\n") {
			line, err := answer.ReadSlice('\n')
			header += string(line)
			if err != nil || len(header) > maxArgument {
				return fmt.Errorf("the VM gave no histogram: %s", strings.TrimSpace(header))
			}
		}
		return copyComplete(w, io.MultiReader(strings.NewReader(report.HistogramHeader), answer), "\nTotal ")
	}, "inspectheap", liveOrAll(options.Live), "", positive(options.Parallel))
}

// copyComplete fails if the answer lacks a text that stands near its end: a VM that dies just closes the connection.
func copyComplete(w io.Writer, answer io.Reader, closing string) error {
	finder := &finder{wanted: []byte(closing)}
	if _, err := io.Copy(io.MultiWriter(w, finder), answer); err != nil || finder.found {
		return err
	}
	return errEnded
}

type finder struct {
	wanted, recent []byte
	found          bool
}

func (f *finder) Write(data []byte) (int, error) {
	f.recent = append(append(f.recent[:0], f.recent[max(0, len(f.recent)-len(f.wanted)):]...), data...)
	f.found = f.found || bytes.Contains(f.recent, f.wanted)
	return len(data), nil
}

// positive leaves an argument empty if it is 0.
func positive(number int) string {
	if number <= 0 {
		return ""
	}
	return strconv.Itoa(number)
}

func (h *hotspot) Heap(ctx context.Context) (*pb.HeapSummary, error) {
	// The counters will not do: many change only at a collection.
	heap, err := parsed(report.ParseHeapInfo)(h.ask(ctx, "jcmd", "GC.heap_info"))
	if region := heap.GetRegionSize(); region > 0 { // but only they have the room that G1 has set aside for Eden
		planned := uint64(max(countersOf(h.Process)["sun.gc.generation.0.space.0.capacity"].GetNumber(), 0))
		for _, space := range heap.Generations[0].Spaces {
			if space.Name == "eden" {
				space.Capacity = max(space.Capacity, planned/region*region)
			}
		}
	}
	return heap, err
}

func (h *hotspot) Flags(ctx context.Context) ([]*pb.Flag, error) {
	return parsed(report.ParseFlagTable)(h.ask(ctx, "jcmd", "VM.flags -all"))
}

func (h *hotspot) Flag(ctx context.Context, name string) (*pb.Flag, error) {
	text, err := h.ask(ctx, "printflag", name)
	if strings.HasPrefix(text, report.NoSuchFlag(name)) {
		return nil, Refusal(report.NoSuchFlag(name))
	}
	return parsed(report.ParseFlag)(text, err)
}

func (h *hotspot) SetFlag(ctx context.Context, name, value string) error {
	_, err := h.ask(ctx, "setflag", name, value)
	return err
}

func (h *hotspot) Properties(ctx context.Context) (*pb.Properties, error) {
	return parsed(report.ParseProperties)(h.ask(ctx, "jcmd", "VM.system_properties"))
}

func (h *hotspot) Execute(ctx context.Context, command string, w io.Writer) error {
	return h.request(ctx, func(answer *bufio.Reader) error {
		var start bytes.Buffer
		if _, err := io.Copy(io.MultiWriter(w, &start), io.LimitReader(answer, 8<<10)); err != nil {
			return err
		}
		if _, err := io.Copy(w, answer); err != nil {
			return err
		}
		if reportsFailure(command, start.String()) {
			h.removeIncompleteDump(command, start.String())
			return Refusal("")
		}
		return h.checkSurvived()
	}, "jcmd", command)
}

// Profile is unsupported: HotSpot's samples are to be had only from a recording.
func (h *hotspot) Profile(context.Context, *pb.ProfileRequest, func(*pb.ProfileBatch) error) error {
	return errors.ErrUnsupported
}

// TraceMethod is unsupported, as Profile is.
func (h *hotspot) TraceMethod(context.Context, *pb.TraceRequest, func(*pb.Trace) error) error {
	return errors.ErrUnsupported
}

// reportsFailure knows the failures that HotSpot answers with the status of a success.
func reportsFailure(command, output string) bool {
	name, _, _ := strings.Cut(strings.TrimSpace(command), " ")
	firstLine, _, _ := strings.Cut(output, "\n")
	firstWord, _, _ := strings.Cut(firstLine, " ")
	switch {
	case name == "VM.set_flag":
		return output != ""
	case name == "GC.heap_dump" && !strings.HasPrefix(output, name): // else it is the command's help
		return !strings.Contains(output, report.DumpCreated)
	case strings.HasPrefix(firstWord, "java.") &&
		(strings.HasSuffix(firstWord, "Exception:") || strings.HasSuffix(firstWord, "Error:")):
		return true
	case strings.HasSuffix(firstLine, " was not loaded."):
		return true
	}
	return slices.ContainsFunc([]string{
		"Help unavailable", "Could not ", "Unable to ", "Failed", "Invalid ",
		"Error", "No recordings to dump", "Native memory tracking is not enabled",
	}, func(start string) bool { return strings.HasPrefix(output, start) })
}
