// Package jmap prints histograms and summaries of the heap, and takes, analyses and compares heap dumps.
package jmap

import (
	"cmp"
	"context"
	"io"
	"runtime/debug"
	"slices"
	"time"

	"govm/attach"
	"govm/attach/dumpfile"
	"govm/attach/report"
	"govm/tools/command"
	"govm/tools/connect"
	"govm/tools/footprint"
	"govm/tools/input"
	"govm/tools/objects"
	"govm/tools/output"
	"govm/tools/view"
)

// Tool is gojmap.
func Tool() *command.Tool {
	const live = "\nlive        run a full collection first\nall         include garbage (the default)"
	return &command.Tool{
		Name:    "gojmap",
		Purpose: "examine a Java VM's heap",
		Summary: "Shows what is on the heap of a Java VM, and what leaks.",
		Synopsis: []string{
			"-histo[:LIST] PID | DUMP", "-dump:LIST PID", "-heap | -resident | -clstats | -finalizerinfo PID",
			"-analyze [-o FILE] [EARLIER] PID | DUMP", "-diff OLD NEW",
			"-object | -referrers | -paths OBJECT PID | DUMP", "-threads PID | DUMP",
			"-query CLASS [-where EXPR] [-select EXPR | -group EXPR -sum EXPR] PID | DUMP",
		},
		Options: []command.Option{
			{
				Name: "histo", Value: "[:LIST]", Choices: []string{"-histo", "-histo:live", "-histo:file="},
				Help: "Count the objects by class. LIST has, separated by commas:" + live +
					"\nfile=FILE   write the histogram there\nparallel=N  count with N threads, if the VM can",
			},
			{
				Name: "dump", Value: ":LIST", Choices: []string{"-dump:file=", "-dump:live,file=", "-dump:local,file="},
				Help: "Write the heap in the HPROF format. LIST has, separated by commas:" + live +
					"\nfile=FILE   a new file, which the VM writes; - is standard output" +
					"\nlocal       write FILE here instead, outside the VM's container" +
					"\ngz=1..9     compress with gzip; 1 is fastest\nformat=b    the only format",
			},
			{Name: "heap", Help: "Print the collector, its settings, and the use of each space"},
			{Name: "resident", Help: "Split the process's resident memory by its use, and check its descriptors"},
			{Name: "clstats", Help: "Print the classes and metaspace of each class loader"},
			{Name: "finalizerinfo", Help: "Count the objects that wait for finalization"},
			{Name: "analyze", Help: "Name the leak suspects in a VM's live objects, or in an HPROF file." +
				"\nEARLIER, a dump or a live histogram of the same process, shows what grows"},
			{Name: "o", Value: " FILE", Help: "Also save the analysis as an HTML page"},
			{Name: "diff", Help: "Show which classes grew; OLD and NEW are histograms, dumps or a pid"},
			{Name: "object", Value: " OBJECT", Help: "Show the content of an address, a class or a CLASS.FIELD"},
			{Name: "referrers", Value: " OBJECT", Help: "Show what refers to it"},
			{Name: "paths", Value: " OBJECT", Help: "Show its paths from the GC roots"},
			{Name: "threads", Help: "Show each thread's stack, with the objects in its variables"},
			{Name: "query", Value: " CLASS", Help: "List the live instances of a class and its subclasses"},
			{Name: "where", Value: " EXPR", Help: "Only those for which an expression over their fields is true"},
			{Name: "select", Value: " EXPR", Help: "Show this of each"},
			{Name: "group", Value: " EXPR", Help: "Count them by this"},
			{Name: "sum", Value: " EXPR", Help: "Add this up, for each group or for all"},
			{Name: "limit", Value: " ROWS", Help: "Show at most so many rows, or 0 for all (default: 50)"},
			output.Option(), connect.Timeout("1h for a dump, else 5m"), connect.Debugger("F"),
		},
		Examples: []command.Example{
			{Line: "-histo:live 4711", Does: "What survives a collection"},
			{Line: "-dump:live,file=heap.hprof 4711", Does: "A dump of the live objects"},
			{Line: "-dump:gz=1,file=- 4711 > heap.hprof.gz", Does: "A compressed dump, also out of a container"},
			{Line: "-analyze -o report.html heap.hprof.gz", Does: "What leaks, and what holds it"},
			{Line: "-diff monday.histo 4711", Does: "What has grown since"},
			{Line: "-object Shop.CARTS heap.hprof", Does: "What a static field holds"},
			{Line: "-query Cart -group user.name heap.hprof", Does: "Who has how many"},
		},
		Run: run,
	}
}

func run(call *command.Call) error {
	debug.SetGCPercent(40) // with a dump passing through, most of the memory would be garbage
	if err := connect.RefuseDebugger(call, "F"); err != nil {
		return err
	}
	inside := []string{"object", "referrers", "paths", "threads", "query"}
	others := []string{"histo", "dump", "heap", "resident", "clstats", "finalizerinfo", "analyze", "diff"}
	option, err := call.OneOf(slices.Concat(others, inside)...)
	if err != nil {
		return err
	}
	for _, part := range []string{"where", "select", "group", "sum"} {
		if call.IsSet(part) && option != "query" {
			return command.Usagef("-%s needs -query", part)
		}
	}
	if call.IsSet("limit") && (!slices.Contains(inside, option) || option == "threads") {
		return command.Usagef("-limit needs -object, -referrers, -paths or -query")
	}
	w, err := output.For(call)
	switch {
	case err != nil:
		return err
	case option == "analyze":
		return analyze(call, w)
	case call.IsSet("o"):
		return command.Usagef("-o needs -analyze")
	case slices.Contains(inside, option):
		return lookInside(call, w, option)
	case option == "histo" && call.NArg() == 1 && input.IsFile(call.Args().First()):
		return dumpHistogram(call, w)
	case option == "diff":
		return diff(call, w)
	case option == "dump" && w.Format != output.Plain:
		return command.Usagef("-dump writes HPROF, so it takes no -format")
	}
	var r request
	job := connect.Job{Timeout: 5 * time.Minute}
	execute := func(line string, read func(text string) (view.Part, error)) {
		job.Run = func(ctx context.Context, jvm connect.JVM) error {
			if w.Format == output.Plain {
				return jvm.Execute(ctx, line, jvm.Stdout)
			}
			return formatAnswer(ctx, w, jvm, line, read)
		}
	}
	switch option {
	case "histo":
		r, err = parseRequest(call.String(option), "parallel")
		job.Run = func(ctx context.Context, jvm connect.JVM) error { return histogram(ctx, call, w, jvm, r) }
	case "dump":
		if r, err = parseRequest(call.String(option), "format", "gz", "local"); err == nil && r.file == "" {
			err = command.Usagef("-dump needs file=FILE")
		}
		job = connect.Job{Timeout: time.Hour, Run: func(ctx context.Context, jvm connect.JVM) error {
			return dump(ctx, call, jvm, r)
		}}
	case "heap":
		job.Run = func(ctx context.Context, jvm connect.JVM) error { return summary(ctx, call, w, jvm) }
	case "resident":
		job.Run = func(ctx context.Context, jvm connect.JVM) error { return residentMemory(ctx, w, jvm) }
	case "clstats":
		execute("VM.classloader_stats", classLoaders)
	case "finalizerinfo":
		execute("GC.finalizer_info", finalizers)
	default:
		err = command.Usagef("say what to show: -histo, -dump, -heap, -analyze or another option that -help lists")
	}
	if err != nil {
		return err
	}
	return connect.Only(call, job)
}

func residentMemory(ctx context.Context, w *output.Writer, jvm connect.JVM) error {
	var look footprint.Look
	if err := cmp.Or(look.ReadDescriptors(jvm.Process), look.ReadMemory(ctx, jvm)); err != nil {
		return err
	}
	return look.Write(w, jvm.PID)
}

func histogram(ctx context.Context, call *command.Call, w *output.Writer, jvm connect.JVM, r request) error {
	produce := func(to io.Writer, formatted *output.Writer) error {
		options := attach.HistogramOptions{Live: r.live, Parallel: r.parallel}
		if w.Format == output.Plain {
			return jvm.PrintHistogram(ctx, to, options)
		}
		counted, err := jvm.Histogram(ctx, options)
		if err != nil {
			return err
		}
		return view.Write(formatted, jvm.PID, view.Histogram(counted))
	}
	return deliver(call, w, jvm.Stdout, r, produce)
}

func dumpHistogram(call *command.Call, w *output.Writer) error {
	r, err := parseRequest(call.String("histo"), "parallel")
	if err != nil {
		return err
	}
	if err := output.CheckWritable(r.file, call.Args().First()); r.file != stdout && err != nil {
		return err
	}
	return withHeap(call, func(heap *objects.Heap) error {
		counted := heap.Count(func(node uint32) bool { return !r.live || heap.Reachable(node) })
		report.SortHistogram(counted)
		return deliver(call, w, call.Stdout, r, func(to io.Writer, formatted *output.Writer) error {
			if w.Format == output.Plain {
				for _, row := range counted.Rows {
					row.ClassName = output.Text(row.ClassName)
				}
				_, err := to.Write(report.Histogram(counted))
				return err
			}
			part := view.Histogram(counted)
			return formatted.Write(output.Record{{Name: "pid"}, part.Field}, part.Table.With("pid", nil))
		})
	})
}

// deliver produces a histogram on standard output, or in the request's file.
func deliver(
	call *command.Call, w *output.Writer, out io.Writer, r request, produce func(io.Writer, *output.Writer) error,
) error {
	if r.file == "" || r.file == stdout {
		return produce(out, w)
	}
	save := func(file io.Writer) error { return produce(file, output.New(file, w.Format)) }
	// As with the JDK, it replaces an older one.
	if _, err := dumpfile.Write(r.file, true, save); err != nil || w.Format != output.Plain {
		return err
	}
	return call.Print([]byte(report.HistogramSaved(r.file)))
}

func summary(ctx context.Context, call *command.Call, w *output.Writer, jvm connect.JVM) error {
	heap, err := jvm.Heap(ctx)
	if err != nil {
		return err
	}
	if w.Format != output.Plain {
		return view.Write(w, jvm.PID, view.Heap(heap))
	}
	flags, err := jvm.Flags(ctx)
	if err != nil {
		return err
	}
	text, err := jvm.Answer(ctx, "VM.version") // not the properties, which a gojstatd may withhold
	if err != nil {
		return err
	}
	_, version, _ := view.ParseVersion(text)
	return call.Print(report.Heap(heap, flags, version))
}
