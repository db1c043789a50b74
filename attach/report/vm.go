package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"govm/attach/perfdata"
	pb "govm/proto/govmv1"
)

// Version renders VM.version.
func Version(info *pb.VMInfo) []byte {
	return fmt.Appendf(nil, "%s version %s\nJDK %s\n", info.Name, info.Version, info.JavaVersion)
}

// CommandLine renders VM.command_line.
func CommandLine(info *pb.VMInfo) []byte {
	b := []byte("VM Arguments:\n")
	if len(info.VmArguments) > 0 {
		b = append(b, "jvm_args: "...)
		for _, argument := range info.VmArguments {
			b = append(b, argument+" "...)
		}
		b = append(b, '\n')
	}
	return fmt.Appendf(b, "java_command: %s\njava_class_path (initial): %s\nLauncher Type: SUN_STANDARD\n",
		cmp.Or(info.JavaCommand, "<unknown>"), cmp.Or(info.ClassPath, "<not set>"))
}

// ClassLoaders renders VM.classloader_stats.
func ClassLoaders(loaders *pb.ClassLoaders) []byte {
	b := []byte("ClassLoader         Parent              CLD*               Classes   ChunkSz   BlockSz  Type\n")
	var classes, committed, used uint64
	for _, l := range loaders.Loaders {
		b = fmt.Appendf(b, "0x%016x  0x%016x  0x%016x  %6d  %8d  %8d  %s\n", l.Address, l.ParentAddress, l.DataAddress,
			l.Classes, l.CommittedBytes, l.UsedBytes, cmp.Or(l.ClassName, "<boot class loader>"))
		classes += l.Classes
		committed += l.CommittedBytes
		used += l.UsedBytes
	}
	b = fmt.Appendf(b, "Total = %-50d  %6d  %8d  %8d  \n", len(loaders.Loaders), classes, committed, used)
	return append(b, "ChunkSz: Total size of all allocated metaspace chunks\n"+
		"BlockSz: Total size of all allocated metaspace blocks (each chunk has several blocks)\n"...)
}

// ParseClassLoaders reads VM.classloader_stats. It leaves out the extra rows for a loader's hidden classes.
func ParseClassLoaders(text string) (*pb.ClassLoaders, error) {
	loaders := &pb.ClassLoaders{}
	for line := range Lines(text) {
		l := &pb.ClassLoaders_Loader{}
		_, err := fmt.Sscan(line, &l.Address, &l.ParentAddress, &l.DataAddress, &l.Classes,
			&l.CommittedBytes, &l.UsedBytes, &l.ClassName)
		if err == nil {
			if l.Address == 0 {
				l.ClassName = ""
			}
			loaders.Loaders = append(loaders.Loaders, l)
		}
	}
	if loaders.Loaders == nil {
		return nil, fmt.Errorf("not a list of class loaders: %s", Excerpt(text))
	}
	return loaders, nil
}

// Counter renders name=value, with a text in quotes.
func Counter(counter *pb.Counter) string {
	if text, ok := counter.Value.(*pb.Counter_Text); ok {
		return counter.Name + `="` + text.Text + "\"\n"
	}
	return counter.Name + "=" + strconv.FormatInt(counter.GetNumber(), 10) + "\n"
}

// Counters renders PerfCounter.print.
func Counters(sample *pb.Counters) []byte {
	var b []byte
	index := perfdata.NewIndex(sample)
	for _, name := range slices.Sorted(maps.Keys(index)) {
		b = append(b, Counter(index[name])...)
	}
	return b
}

// DumpCreated starts the line with which a VM reports a complete heap dump.
const DumpCreated = "Heap dump file created"

// DumpStarted is the first line of the answer to a request for a heap dump.
func DumpStarted(path string) string { return "Dumping heap to " + path + " ...\n" }

// DumpFinished is its last line.
func DumpFinished(size int64, took time.Duration) string {
	return fmt.Sprintf("%s [%d bytes in %.3f secs]\n", DumpCreated, size, took.Seconds())
}

// HistogramSaved is the answer to a request for a histogram in a file.
func HistogramSaved(path string) string { return "Heap inspection file created: " + path + "\n" }
